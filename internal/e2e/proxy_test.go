package e2e_test

import (
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// proxy stands between a command and Neo4j, and can hold or cut the line at a
// chosen message. Counting messages, and not time, makes a seed's moment the same on any machine.
type proxy struct {
	address string
	target  atomic.Value // string
	// passed counts the reads in both directions since arm.
	passed atomic.Int64

	mu    sync.Mutex
	at    int64
	fault func()
	lines []net.Conn
}

func newProxy(t *testing.T, target string) *proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p := &proxy{address: listener.Addr().String()}
	p.target.Store(target)
	t.Cleanup(func() { listener.Close(); p.cut() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.connect(client)
		}
	}()
	return p
}

// arm has fault called before the nth message from now passes. That line waits for it.
func (p *proxy) arm(n int64, fault func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.at, p.fault = n, fault
	p.passed.Store(0)
}

func (p *proxy) connect(client net.Conn) {
	server, err := net.Dial("tcp", p.target.Load().(string))
	if err != nil {
		client.Close()
		return
	}
	p.mu.Lock()
	p.lines = append(p.lines, client, server)
	p.mu.Unlock()
	go p.carry(server, client)
	p.carry(client, server)
}

func (p *proxy) carry(from, to net.Conn) {
	defer from.Close()
	defer to.Close()
	buffer := make([]byte, 1<<20)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		if fault := p.due(); fault != nil {
			fault()
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

func (p *proxy) due() (fault func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.passed.Add(1) >= p.at {
		fault, p.fault = p.fault, nil
	}
	return fault
}

func (p *proxy) cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, line := range p.lines {
		line.Close()
	}
	p.lines = nil
}
