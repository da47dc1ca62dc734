package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

// profileSeconds is the length of each CPU profile. Only the one that is running when the operator stops is lost.
const profileSeconds = 5

// keepProfiling saves one CPU profile after another, and the heap's after each, until the operator has ended.
func (o *operator) keepProfiling(address, prefix string) {
	for i := 0; !o.stopping.Load(); {
		cpu := download(fmt.Sprintf("http://%s/debug/pprof/profile?seconds=%d", address, profileSeconds), fmt.Sprintf("%s-%03d.cpu.pprof", prefix, i))
		if cpu != nil || download("http://"+address+"/debug/pprof/heap", fmt.Sprintf("%s-%03d.heap.pprof", prefix, i)) != nil {
			time.Sleep(time.Second) // The operator has yet to listen, or has ended.
			continue
		}
		i++
	}
}

func download(url, path string) error {
	response, err := http.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	return os.WriteFile(path, content, 0o644)
}
