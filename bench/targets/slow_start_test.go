package gotarget

import "time"

// Added to testdata/gotarget, this stands for a package that loads a large table at start-up.
func init() { time.Sleep(500 * time.Millisecond) }
