package workload

import (
	"fmt"
	"strings"
)

// Inputs are a resource's properties, as a program gives them and JSON holds them.
type Inputs = map[string]any

// A Program is one resource that can be changed.
type Program struct {
	Token string
	// Inputs differ in one value from one revision to the next. They lack the name.
	Inputs func(revision int) Inputs
}

const nestedDepth = 4

var flatWords = []string{"first", "second", "third", "fourth", "fifth", "sixth"}

// Flat is a resource of 20 primitive fields.
func Flat() Program {
	return Program{"bench:index/flat:Flat", func(revision int) Inputs {
		inputs := Inputs{}
		for i, word := range flatWords {
			inputs[word+"Text"], inputs[word+"Size"], inputs[word+"Flag"] = "the "+word+" value", 100+i, true
		}
		inputs["firstSize"] = 1 + revision
		return inputs
	}}
}

// OneOfMany is Flat as one of the types of Wide.
func OneOfMany() Program { return Program{"wide:index/thing750:Thing750", Flat().Inputs} }

// Nested is sets of blocks four deep, each with the given number of elements.
func Nested(width int) Program {
	return Program{"bench:index/nested:Nested", func(revision int) Inputs {
		return Inputs{"branches": branches("b", width, nestedDepth, revision)}
	}}
}

func branches(parent string, width, depth, revision int) []any {
	list := make([]any, width)
	for i := range list {
		label := fmt.Sprint(parent, "-", i)
		branch := Inputs{"label": label, "weight": 1 + i}
		if depth > 1 {
			branch["branches"] = branches(label, width, depth-1, revision)
		} else {
			branch["weight"] = 1 + i + revision
		}
		list[i], revision = branch, 0
	}
	return list
}

// Set is a set of n blocks.
func Set(n int) Program {
	return Program{"bench:index/set:Set", func(revision int) Inputs {
		rules := make([]any, n)
		for i := range rules {
			rules[i] = Inputs{"fromPort": 1000 + i + revision, "protocol": "tcp", "cidrBlock": fmt.Sprintf("10.%d.%d.0/24", i/256, i%256)}
			revision = 0
		}
		return Inputs{"rules": rules}
	}}
}

// Map is a map of n keys.
func Map(n int) Program {
	return Program{"bench:index/map:Map", func(revision int) Inputs {
		tags := Inputs{}
		for i := range n {
			tags[fmt.Sprint("key-", i)] = fmt.Sprint("value-", i)
		}
		tags["key-0"] = fmt.Sprint("revision-", revision)
		return Inputs{"tags": tags}
	}}
}

// String is a text of about n bytes, in lines.
func String(n int) Program {
	const line = "A line of a file that a program hands to its provider as a whole.\n"
	return Program{"bench:index/string:String", func(revision int) Inputs {
		return Inputs{"content": fmt.Sprint(strings.Repeat(line, n/len(line)), revision)}
	}}
}
