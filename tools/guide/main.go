// Guide runs the commands of a page of the manual, and fails unless they print what the page shows.
//
//	guide PAGE
//
// The lines that start with "$ " in the page's console blocks run in one shell, in the working folder.
// The lines after a command are its output, where "…" stands for any text.
// A block of another language whose first line is "# FILE" is written to that file.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// A step is a command and what the page says that it prints.
type step struct {
	command, output string
}

// separator goes between the outputs of two commands.
const separator = "\x1e"

var (
	blocks   = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	fileName = regexp.MustCompile(`^# ([\w./-]+)\n`)
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: guide PAGE")
	}
	page, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	steps := readSteps(string(page))
	if len(steps) == 0 {
		log.Fatalf("%s has no commands", os.Args[1])
	}
	outputs, err := run(steps)
	if err != nil {
		log.Fatal(err)
	}
	wrong := 0
	for i, s := range steps {
		if !matches(s.output, outputs[i]) {
			wrong++
			fmt.Printf("$ %s\n--- the page shows\n%s--- it printed\n%s\n", s.command, s.output, outputs[i])
		}
	}
	if wrong > 0 {
		log.Fatalf("%s is wrong about %d of its %d commands", os.Args[1], wrong, len(steps))
	}
	fmt.Printf("The %d commands of %s print what it shows.\n", len(steps), os.Args[1])
}

func readSteps(page string) []step {
	var steps []step
	for _, block := range blocks.FindAllStringSubmatch(page, -1) {
		language, text := block[1], block[2]
		if language == "console" {
			steps = append(steps, readConsole(text)...)
		} else if name := fileName.FindStringSubmatch(text); name != nil {
			steps = append(steps, step{command: "cat >" + name[1] + " <<'END'\n" + text + "END"})
		}
	}
	return steps
}

func readConsole(text string) []step {
	var steps []step
	for _, part := range strings.Split("\n"+text, "\n$ ")[1:] {
		command, output, _ := strings.Cut(part, "\n")
		steps = append(steps, step{command: command, output: output})
	}
	return steps
}

// run returns what each step printed. A step can read the status of the one before it as $?.
func run(steps []step) ([]string, error) {
	script := "exec 2>&1\n"
	for _, s := range steps {
		script += s.command + "\nstatus=$?; printf '" + separator + "'; (exit $status)\n"
	}
	printed, _ := exec.Command("bash", "-c", script).Output() // The page says which statuses it expects.
	outputs := strings.Split(string(printed), separator)
	if len(outputs) != len(steps)+1 {
		return nil, fmt.Errorf("the shell ended early:\n%s", printed)
	}
	return outputs, nil
}

func matches(shown, printed string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), "…", ".*")
	return regexp.MustCompile("(?s)^" + pattern + "$").MatchString(strings.TrimSpace(printed))
}
