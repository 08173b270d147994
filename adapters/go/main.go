// The adapter for Go codecs. codec.go, which is written from the description, has callCodec.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

// basediffSite names where the present panic was raised, or is empty if that is in the adapter.
// A frame of the standard library counts only if the adapter has called that itself.
func basediffSite() string {
	addresses := make([]uintptr, 64)
	// The first three frames are Callers, this function and the deferred one.
	frames := runtime.CallersFrames(addresses[:runtime.Callers(3, addresses)])
	site := ""
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if strings.HasPrefix(frame.Function, "runtime.") {
			continue
		}
		if filepath.Base(frame.File) == "codec.go" && strings.HasPrefix(frame.Function, "main.") {
			break
		}
		isStandard := strings.HasPrefix(frame.File, runtime.GOROOT()+"/src/")
		if site == "" || !isStandard && !strings.HasPrefix(filepath.Base(frame.File), "--") {
			site = fmt.Sprintf(" at %s:%d in %s", basediffShortPath(frame.File), frame.Line, path.Base(frame.Function))
		}
		if !isStandard {
			break
		}
	}
	return site
}

// basediffShortPath leaves out the working folder, and the folders of Go itself and of its module cache.
func basediffShortPath(file string) string {
	if strings.HasPrefix(filepath.Base(file), "--") {
		return filepath.Base(file)
	}
	if parts := strings.SplitN(file, "/pkg/mod/", 2); len(parts) == 2 {
		return parts[1]
	}
	folder, _ := os.Getwd()
	return strings.TrimPrefix(strings.TrimPrefix(file, runtime.GOROOT()+"/src/"), folder+"/")
}

func basediffAnswer(op, payload, setting string) (reply string) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = fmt.Sprintf("crash panic: %.300s%s", fmt.Sprint(cause), basediffSite())
		}
	}()
	var chunks [][]byte
	for _, word := range strings.Split(payload, ",") {
		chunk, _ := hex.DecodeString(word)
		chunks = append(chunks, chunk)
	}
	output, err := callCodec(op, chunks, setting)
	switch fault, isFault := err.(codecFault); {
	case isFault:
		return string(fault)
	case err != nil:
		return "reject " + err.Error()
	case len(output) == 0:
		return "ok -"
	}
	return "ok " + hex.EncodeToString(output)
}

func main() {
	replies := os.NewFile(3, "replies")
	fmt.Fprintf(replies, "basediff 1 %s runtime version=%s\n", os.Getenv("BASEDIFF_OFFERS"), strings.TrimPrefix(runtime.Version(), "go"))
	requests := bufio.NewReader(os.Stdin)
	oneLine := strings.NewReplacer("\r", " ", "\n", " ")
	for {
		line, err := requests.ReadString('\n')
		if err != nil {
			return
		}
		words := append(strings.Fields(line), "", "", "", "")
		fmt.Fprintf(replies, "%s %s\n", words[0], oneLine.Replace(basediffAnswer(words[1], words[2], words[3])))
	}
}
