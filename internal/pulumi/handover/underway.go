package handover

import (
	"slices"
	"sync"

	"github.com/planbridge/planbridge/internal/pulumi/commandline"
)

// ConverterName is what follows `pulumi import --from`.
const ConverterName = "planbridge"

// UnderWay reports whether the engine that started this plugin is moving a Terraform state.
var UnderWay = sync.OnceValue(func() bool {
	words := commandline.OfEngine()
	return slices.Contains(words, "import") && words.Flag("--from") == ConverterName
})
