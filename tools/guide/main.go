// Guide runs the commands of a page of the manual, and fails unless they print what the page shows.
//
//	guide PAGE
//
// The lines that start with "$ " in the page's console blocks run in one shell, in the working folder.
// The lines after a command are its output, where "…" stands for any text.
// A block of another language whose first line is "# FILE" is written to that file.
package main

import (
	"errors"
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
	omission = regexp.MustCompile(`… *`)
	fileName = regexp.MustCompile(`^# ([\w./-]+)\n`)
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: guide PAGE")
	}
	if err := check(os.Args[1], exec.Command("bash")); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("The commands of %s print what it shows.\n", os.Args[1])
}

// check runs a page in a shell that has not been started yet. Its error names each command that printed something else.
func check(path string, shell *exec.Cmd) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	steps := readSteps(string(page))
	if len(steps) == 0 {
		return fmt.Errorf("%s has no commands", path)
	}
	outputs, err := run(steps, shell)
	if err != nil {
		return err
	}
	var wrong []error
	for i, s := range steps {
		if !matches(s.output, outputs[i]) {
			wrong = append(wrong, fmt.Errorf("$ %s\n--- %s shows\n%s\n--- it printed\n%s", s.command, path, s.output, outputs[i]))
		}
	}
	return errors.Join(wrong...)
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
func run(steps []step, shell *exec.Cmd) ([]string, error) {
	script := "exec 2>&1\n"
	for _, s := range steps {
		script += s.command + "\nstatus=$?; printf '" + separator + "'; (exit $status)\n"
	}
	shell.Args = append(shell.Args, "-c", script)
	printed, _ := shell.Output() // The page says which statuses it expects.
	outputs := strings.Split(string(printed), separator)
	if len(outputs) != len(steps)+1 {
		return nil, fmt.Errorf("the shell ended early:\n%s", printed)
	}
	return outputs, nil
}

func matches(shown, printed string) bool {
	// Spaces may follow the dots, to keep a table's columns in line.
	pattern := omission.ReplaceAllString(regexp.QuoteMeta(strings.TrimSpace(shown)), ".*")
	return regexp.MustCompile("(?s)^" + pattern + "$").MatchString(strings.TrimSpace(printed))
}
