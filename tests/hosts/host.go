// A Go host. Its runtime needs SIGSEGV for nil pointers, SIGURG for preemption and SIGPROF for its
// own profiler, and insists that every handler runs on the alternate stack.
package main

/*
#cgo pkg-config: wasmtrail
#include "guest.h"
extern int32_t visit(wt_caller *, int32_t);
*/
import "C"

import (
	"bytes"
	"compress/gzip"
	"io"
	"runtime"
	"runtime/pprof"
	"sync"
)

func require(holds bool, what string) {
	if !holds {
		panic("expected " + what)
	}
}

var nowhere *int

func recoverFromNil() {
	defer func() {
		_, isFault := recover().(runtime.Error)
		require(isFault, "a nil pointer to panic")
	}()
	*nowhere = 1
}

//export visit
func visit(caller *C.wt_caller, value C.int32_t) C.int32_t {
	recoverFromNil()
	runtime.GC()
	C.guest_trap(C.wt_caller_instance(caller))
	return value
}

// The goroutine may change threads between two calls.
func runGuest(sampled bool) {
	guest := C.guest_open((*C.visitor)(C.visit))
	defer C.guest_close(guest)
	for i := 0; i < 20; i++ {
		C.guest_trap(guest.instance)
		runtime.Gosched()
		recoverFromNil()
	}
	if sampled {
		C.guest_work_sampled(guest.instance)
	} else {
		C.guest_work(guest.instance)
	}
}

func main() {
	var profile bytes.Buffer
	require(pprof.StartCPUProfile(&profile) == nil, "Go's profiler to start")

	var group sync.WaitGroup
	for i := 0; i < 3; i++ {
		group.Add(1)
		go func(sampled bool) {
			defer group.Done()
			runGuest(sampled)
		}(i == 0)
	}
	group.Wait()

	pprof.StopCPUProfile()
	reader, err := gzip.NewReader(&profile)
	require(err == nil, "a profile from Go")
	names, _ := io.ReadAll(reader)
	require(bytes.Contains(names, []byte("_Cfunc_guest_work_sampled")),
		"Go's profiler to see the thread that we sample")
}
