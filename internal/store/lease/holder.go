package lease

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// newHolder returns a name under which to hold a lease: "PID_SPACE/PID/RANDOM".
func newHolder() string { return fmt.Sprintf("%s/%d/%s", pidSpace(), os.Getpid(), rand.Text()) }

// pidSpace names the set of processes whose ids this one can look up, or is
// empty if that is not known. A host name is not enough on Linux: containers
// can share one and have separate pid namespaces.
var pidSpace = sync.OnceValue(func() string {
	host, err := os.Hostname()
	if err != nil {
		return ""
	}
	if runtime.GOOS != "linux" {
		return host
	}
	boot, bootErr := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, namespaceErr := os.Readlink("/proc/self/ns/pid")
	if bootErr != nil || namespaceErr != nil {
		return ""
	}
	sum := sha256.Sum256(append(boot, namespace...))
	return fmt.Sprintf("%s@%x", host, sum[:8])
})

// HasDied reports whether a lease's holder is known to be gone, which saves
// waiting for the lease to expire after a kill.
func HasDied(holder string) bool {
	parts := strings.Split(holder, "/")
	if len(parts) != 3 || parts[0] == "" || parts[0] != pidSpace() {
		return false
	}
	pid, err := strconv.Atoi(parts[1])
	return err == nil && pid > 0 && errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
