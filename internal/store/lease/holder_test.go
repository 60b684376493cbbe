package lease

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func TestOnlyAHolderInThisPidNamespaceIsTakenForDead(t *testing.T) {
	ended := exec.Command("true")
	if err := ended.Run(); err != nil {
		t.Fatal(err)
	}
	host, _ := os.Hostname()
	holder := func(space string) string { return fmt.Sprintf("%s/%d/x", space, ended.Process.Pid) }
	if !HasDied(holder(pidSpace())) || HasDied(newHolder()) {
		t.Error("a process of this namespace was misjudged")
	}
	if runtime.GOOS != "linux" {
		return
	}
	// Release 1 named the host alone, which containers may share.
	if HasDied(holder(host)) {
		t.Error("a holder in an unknown namespace was taken for dead")
	}
	contained := exec.Command("unshare", "--pid", "--fork", "--mount-proc", os.Args[0], "-test.run=^$")
	contained.Env = append(os.Environ(), printPidSpace+"=1")
	space, err := contained.Output()
	if err != nil {
		t.Skipf("this user cannot make a pid namespace: %v", err)
	}
	if !strings.HasPrefix(string(space), host) || HasDied(holder(string(space))) {
		t.Errorf("a holder in the namespace %q was taken for dead", space)
	}
}

const printPidSpace = "GUILDGRAPH_TEST_PRINT_PID_SPACE"

func init() {
	if os.Getenv(printPidSpace) != "" {
		fmt.Print(pidSpace())
		os.Exit(0)
	}
}
