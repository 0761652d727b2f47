module example.com/gooracle

go 1.19
