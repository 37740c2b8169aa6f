package upstreamdocs_test

import (
	"os"
	"testing"

	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs"
	"github.com/planbridge/planbridge/internal/dev/clitest"
)

// The files in testdata/released were written by released builds. Never change one: add one for each new format.
func TestAFileOfTheSecondFormatOpens(t *testing.T) {
	text, err := os.ReadFile("testdata/released/2.json")
	clitest.Check(t, err)
	docs, err := upstreamdocs.Parse(string(text))
	clitest.Check(t, err)
	got := members(t, docs, upstreamdocs.AsInSchema)
	wantInOrder(t, got[dog].Description, "A friend, whose `coatColor` is fixed.", "## Example Usage", "```typescript\n", `coatColor: "red"`,
		"```python\n", "```go\n", "```csharp\n", "```java\n", "```yaml\n", "## Import", "pulumi import pet:index/dog:Dog rex 7")
	wantInOrder(t, got[dog].InputProperties["name"].Description, "What it answers to.")
	wantInOrder(t, got[dog].InputProperties["own"].Description, "A longer text than that of the schema, which wins.")
	wantInOrder(t, got[getDog].Description, "Finds a dog.")
}
