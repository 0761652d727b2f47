// Every way in which a Go fuzz target can fail. The input's first word names the way.
package gofaults

import (
	"errors"
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"strings"
	"testing"
	"time"
)

var sink, calls int

type list[T any] struct{ items []T }

func (l *list[T]) at(i int) T { return l.items[i] }

func ping(n int) int { return pong(n+1) + 1 }
func pong(n int) int { return ping(n+1) + 2 }

//go:noinline
func churn(x int) int {
	for i := 0; i < 4; i++ {
		x = x*31 + i
	}
	return x
}

func spin() {
	for {
		sink = churn(sink)
		for i := 0; i < 16; i++ {
			sink += i
		}
	}
}

func race() {
	done := make(chan bool)
	go func() { sink++; done <- true }()
	sink--
	<-done
}

func check(word, rest string) error {
	if word == "short" {
		return fmt.Errorf("record is too short: %q", rest)
	}
	if word == "magic" {
		return errors.New("wrong magic number")
	}
	return nil
}

func FuzzFault(f *testing.F) {
	f.Add("fine")
	f.Add("nil seed")
	f.Fuzz(func(t *testing.T, input string) {
		if _, err := os.Stat("beside.txt"); err != nil {
			t.Fatal("not run in the package's folder")
		}
		word, rest, _ := strings.Cut(input, " ")
		t.Logf("running %q", word)
		if err := check(word, rest); err != nil {
			t.Fatal(err)
		}
		calls++
		switch word {
		case "index":
			sink = (&list[int]{}).at(len(rest))
		case "nil":
			sink = *(*int)(nil)
		case "custom":
			panic("no such thing: " + rest)
		case "error":
			t.Errorf("%s is wrong", rest)
			t.Log("carrying on")
		case "overflow":
			debug.SetMaxStack(1 << 20)
			sink = ping(len(rest))
		case "elsewhere":
			go func() { panic(rest) }()
			time.Sleep(time.Minute)
		case "deadlock":
			<-make(chan int)
		case "exit":
			os.Exit(0)
		case "logfatal":
			log.Fatalf("cannot go on with: %s", rest)
		case "spin":
			spin()
		case "race":
			race()
		case "echo":
			fmt.Fprintln(os.Stderr, rest)
		case "skip":
			t.Skip()
		case "second":
			if calls > 1 {
				panic("state left by an earlier input")
			}
		}
	})
}
