package localdb

import (
	"net"
	"testing"
)

// InstallJars lets tests fill the cache before they break the tools that fill it.
var InstallJars = installJars

func TestPortsThatAreNotSetGiveWay(t *testing.T) {
	var numbers [3]int
	var listeners [3]net.Listener
	for i := range numbers {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		numbers[i], listeners[i] = listener.Addr().(*net.TCPAddr).Port, listener
	}
	listeners[1].Close()
	listeners[2].Close()
	taken, free, earlier := numbers[0], numbers[1], numbers[2]

	const another = 0
	for _, c := range []struct {
		name         string
		usual, avoid int
		last         port
		want         int
	}{
		{name: "the usual port", usual: free, want: free},
		{name: "another if that is taken", usual: taken, want: another},
		{name: "another if the other protocol has it", usual: free, avoid: free, want: another},
		{name: "the one found last time", usual: free, last: port{earlier, true}, want: earlier},
		{name: "not one that was set last time", usual: free, last: port{earlier, false}, want: free},
		{name: "the usual if last time's is taken", usual: free, last: port{taken, true}, want: free},
	} {
		got, err := choosePort("Bolt", 0, c.usual, c.last, c.avoid)
		if err != nil || got.Number == 0 || got.Number == taken || got.Number == c.avoid || c.want != another && got.Number != c.want {
			t.Errorf("%s: got %v, %v", c.name, got, err)
		}
	}
}

func TestSizesAreSetOrFollowTheMachine(t *testing.T) {
	for _, c := range []struct {
		text        string
		share, want int64
	}{
		{"512m", 1, 536870912},
		{"1.5G", 1, 1610612736},
		{"16GiB", 1, 17179869184},
		{"", 1 << 30, 1073741824},
		{"", 1 << 20, 268435456},
		{"", 1 << 40, 8589934592},
	} {
		if got := sizeOr(c.text, c.share, minHeap); got != c.want {
			t.Errorf("%q with a share of %d: got %d, want %d", c.text, c.share, got, c.want)
		}
	}
}
