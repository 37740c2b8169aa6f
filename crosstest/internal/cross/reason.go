package cross

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/inflector"
)

// A failure is one side's errors. Terraform's are each a summary and a detail, joined by a colon.
type failure struct {
	errors []string
	// names has Terraform's name for each of Pulumi's. Without it, only the usual respelling is understood.
	names map[string]string
}

// unexplainedBy returns the first of Pulumi's errors that has no reason among Terraform's, or "". Terraform may
// have more, since one error ends a case under Pulumi.
func (pu failure) unexplainedBy(terraform []string) string {
	for _, ours := range pu.errors {
		if !slices.ContainsFunc(terraform, func(theirs string) bool { return pu.sameReason(theirs, ours) }) {
			return ours
		}
	}
	return ""
}

// tells reports whether any of Pulumi's errors gives the reason of one of Terraform's.
func (pu failure) tells(theirs string) bool {
	return slices.ContainsFunc(pu.errors, func(ours string) bool { return pu.sameReason(theirs, ours) })
}

const bridgePanic = "the bridge or one of its hooks panicked"

func (pu failure) sameReason(theirs, ours string) bool {
	if strings.Contains(ours, bridgePanic) {
		return false
	}
	for _, check := range sharedChecks {
		if check.terraform.MatchString(theirs) && slices.ContainsFunc(strings.Split(ours, "\n"), func(line string) bool {
			return check.pulumi.MatchString(line) && pu.mentions(line, subjectOf(theirs))
		}) {
			return true
		}
	}
	return quotes(pu.words(ours), failure{}.words(providersPart(theirs)))
}

// sharedChecks are those that Terraform, an SDK and the bridge each make in their own words.
var sharedChecks = []struct{ terraform, pulumi *regexp.Regexp }{
	{
		regexp.MustCompile(`(?s)^(Missing required argument|Missing Configuration for Required Attribute|Missing \w+ block|Insufficient \w+ blocks|Incorrect attribute value type.* required)`),
		regexp.MustCompile(`missing required property`),
	},
	{regexp.MustCompile(`^(Insufficient \w+ blocks|Not enough list items)`), regexp.MustCompile(`expected at least \S+ elements`)},
	{regexp.MustCompile(`^(Too many \w+ blocks|Too many list items|Duplicate \w+ block)`), regexp.MustCompile(`expected (at most \S+ elements|.*, got a list)`)},
	{regexp.MustCompile(`^Unsupported (argument|block type)`), regexp.MustCompile(`unknown property`)},
	{regexp.MustCompile(`^Incorrect attribute value type`), regexp.MustCompile(`expected .*, got `)},
	{regexp.MustCompile(`^Attribute must be a whole number|is not an integer`), regexp.MustCompile(`expected an integer`)},
	{
		regexp.MustCompile(`^(Value for unconfigurable attribute|Invalid Configuration for Read-Only Attribute|Invalid or unknown key)`),
		regexp.MustCompile(`the provider computes this property|unknown property`),
	},
	// SDKv2 reports a conflict from both ends, and the bridge from one.
	{regexp.MustCompile(`^Conflicting configuration arguments`), regexp.MustCompile(`Conflicting configuration arguments`)},
	{regexp.MustCompile(`^Provider produced invalid plan`), regexp.MustCompile(`the provider (produced an invalid plan|planned no object)`)},
	{
		regexp.MustCompile(`^Provider produced (inconsistent result after apply|null object)`),
		regexp.MustCompile(`the provider (produced an inconsistent result|returned no object|found nothing)`),
	},
	{
		regexp.MustCompile(`^Provider (returned invalid result object after apply|produced invalid object)`),
		regexp.MustCompile(`left values unknown|returned an object after the delete|does not fit its schema`),
	},
	{
		regexp.MustCompile(`^(Provider produced invalid object|Provider returned invalid value|Invalid resource state upgrade|Import returned a non-null value for a write-only)`),
		regexp.MustCompile(`a write-only property has a value`),
	},
	{regexp.MustCompile(`^Cannot import non-existent remote object`), regexp.MustCompile(`does not exist`)},
	{regexp.MustCompile(`^Resource instance managed by newer provider version`), regexp.MustCompile(`written by a newer provider`)},
	{regexp.MustCompile(`^Plugin did not respond`), regexp.MustCompile(`the provider \S+ ended`)},
}

var subject = regexp.MustCompile(`^(?:Insufficient|Too many|Duplicate|Missing) (\w+) blocks?\b|(?:The argument|argument named|Blocks of type|for attribute) "(\w+)"`)

// subjectOf returns the attribute that one of Terraform's own errors names, or "".
func subjectOf(message string) string {
	if found := subject.FindStringSubmatch(message); found != nil {
		return found[1] + found[2]
	}
	return ""
}

func (pu failure) mentions(line, attribute string) bool {
	return strings.Contains(strings.Join(pu.words(line), " "), strings.Join(failure{}.words(attribute), " "))
}

var (
	// wrapping is what Terraform puts around the error of a call that fails, or of a function.
	wrapping = regexp.MustCompile(`(?s)^(?:.*rpc error: code = \w+ desc = |Error in function call: .*? failed: |Invalid function argument: .*? parameter: )`)
	// ownPath is how SDKv2 starts the details of a rule about several fields. The bridge has the path in front.
	ownPath = regexp.MustCompile(`: "[a-z0-9_.]+": `)
)

// providersPart returns what the bridge repeats of an error.
func providersPart(message string) string {
	message = wrapping.ReplaceAllString(message, "")
	if half := len(message) / 2; half > 0 && message == message[:half-1]+": "+message[:half-1] {
		return message[:half-1] // the detail repeats the summary
	}
	return message
}

var (
	position = regexp.MustCompile(`([A-Za-z_]\w*)(?:\.\d+\b|\[\d+\])+`)
	word     = regexp.MustCompile(`\[secret\]|\[argument \w+\]|[\pL\pN_]+`)
)

// masked stands for one word or more.
const masked = "*"

// words splits a message, and takes from each word what respelling a path changes: case, underscores, the plural
// and positions.
func (pu failure) words(message string) []string {
	words := word.FindAllString(position.ReplaceAllString(ownPath.ReplaceAllString(message, ": "), "$1"), -1)
	for i, w := range words {
		if name, ok := pu.names[w]; ok {
			w = name
		}
		if words[i] = masked; w[0] != '[' {
			words[i] = inflector.Singularize(strings.ToLower(strings.ReplaceAll(w, "_", "")))
		}
	}
	return words
}

// quotes reports whether a message has all the words of another, in a row.
func quotes(message, quoted []string) bool {
	// matched[n] says that the words so far end in the first n of quoted, and whether one of those was in the clear.
	type match struct{ found, seen bool }
	matched := make([]match, len(quoted)+1)
	for _, w := range message {
		matched[0] = match{found: true}
		next := make([]match, len(matched))
		for n, wanted := range quoted {
			if w == masked {
				next[n+1] = match{matched[n].found || next[n].found, matched[n].seen || next[n].seen}
			} else if w == wanted && matched[n].found {
				next[n+1] = match{true, true}
			}
		}
		if matched = next; matched[len(quoted)].seen {
			return true
		}
	}
	return false
}
