// The adapter for Go codecs. codec.go, which is written from the description, has callCodec.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"os"
	"runtime"
	"strings"
)

func basediffAnswer(op, payload, setting string) (reply string) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = fmt.Sprintf("crash panic: %v", cause)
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
	fmt.Fprintf(replies, "basediff 1 %s version=%s\n", os.Getenv("BASEDIFF_OFFERS"), strings.TrimPrefix(runtime.Version(), "go"))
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
