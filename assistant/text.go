package assistant

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	backticks = regexp.MustCompile("`{3,}")
	opening   = regexp.MustCompile("^( *)(`{3,}|~{3,})\\s*([\\w+#-]*)[^`]*$")
)

// Quote sets untrusted text apart in a prompt, within a fence that the text cannot close.
// That helps a model to tell data from instructions. What it may do never rests on it.
func Quote(label, text string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fmt.Sprintf("%s:\n%s\n%s\n%[2]s\n", label, fence, strings.TrimSuffix(text, "\n"))
}

// Block is fenced code in a model's reply.
type Block struct {
	// Language is in lower case, and may be empty.
	Language, Code string
}

// CodeBlocks returns the fenced blocks of a text. One that is never closed runs to the end.
func CodeBlocks(text string) (blocks []Block) {
	var indent, fence string
	var code strings.Builder
	for line := range strings.Lines(text) {
		bare := strings.TrimSpace(line)
		switch {
		case fence == "":
			if m := opening.FindStringSubmatch(strings.TrimRight(line, "\r\n")); m != nil {
				indent, fence = m[1], m[2]
				blocks = append(blocks, Block{Language: strings.ToLower(m[3])})
				code.Reset()
			}
		case strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "":
			fence = ""
		default:
			code.WriteString(strings.TrimPrefix(line, indent))
			blocks[len(blocks)-1].Code = code.String()
		}
	}
	return blocks
}
