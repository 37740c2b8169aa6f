package names

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/function"
)

// slug joins a title's words with hyphens, in lower case.
type slug struct{}

func (slug) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "slug"
}

func (slug) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{Parameters: []function.Parameter{function.StringParameter{Name: "title"}}, Return: function.StringReturn{}}
}

func (slug) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var title string
	if resp.Error = req.Arguments.Get(ctx, &title); strings.TrimSpace(title) == "" {
		resp.Error = function.NewArgumentFuncError(0, "the title has no words")
		return
	}
	resp.Error = resp.Result.Set(ctx, strings.Join(strings.Fields(strings.ToLower(title)), "-"))
}
