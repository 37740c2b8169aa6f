// Package commandline reads the user's command, of which the engine tells a plugin nothing.
package commandline

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// Words are a command line.
type Words []string

// OfEngine returns the words that started the plugin's parent. On Windows there are none.
func OfEngine() Words {
	if line, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", os.Getppid())); err == nil {
		return strings.Split(string(line), "\x00")
	}
	line, _ := exec.Command("/bin/ps", "-ww", "-o", "args=", "-p", strconv.Itoa(os.Getppid())).Output()
	return strings.Fields(string(line))
}

// Flag returns the last value of a flag that has any of the names, or "".
func (w Words) Flag(names ...string) (value string) {
	for i, word := range w {
		if word == "--" {
			break
		}
		for _, name := range names {
			rest, found := strings.CutPrefix(word, name)
			switch {
			case !found:
			case rest == "" && i+1 < len(w):
				value = w[i+1]
			case strings.HasPrefix(rest, "="):
				value = rest[1:]
			case !strings.HasPrefix(name, "--"):
				value = rest
			}
		}
	}
	return value
}

// IsOn returns the value of a switch.
func (w Words) IsOn(name string, byDefault bool) bool {
	for _, word := range w {
		if word == name {
			byDefault = true
		} else if value, found := strings.CutPrefix(word, name+"="); found {
			byDefault, _ = strconv.ParseBool(value) // the engine has refused any other
		}
	}
	return byDefault
}
