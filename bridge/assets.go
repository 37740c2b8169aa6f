package bridge

import (
	"errors"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/assets"
	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// unchangedFile is a file input whose content is as it was, though the stored string may not show it.
type unchangedFile struct {
	attribute string
	// today, unless null, is the string that takes the place of the stored one.
	today tfvalue.Value
}

// checkFiles returns the inputs of a Check with each asset replaced by the string that the provider gets.
// It passes a file that has changed, since under ignoreChanges the engine sends the old hash with today's path.
func (c *resourceCall) checkFiles(inputs prop.Fields) (prop.Fields, []convert.Problem) {
	return c.renderFiles(inputs, inputs, tfvalue.Null())
}

// resolveFiles does so for a Diff, a Create or an Update. Prior is null for a Create.
func (c *resourceCall) resolveFiles(inputs, oldInputs prop.Fields, prior tfvalue.Value) (prop.Fields, error) {
	inputs, problems := c.renderFiles(inputs, oldInputs, prior)
	return inputs, asError(problems)
}

func (c *resourceCall) renderFiles(inputs, oldInputs prop.Fields, prior tfvalue.Value) (prop.Fields, []convert.Problem) {
	var problems []convert.Problem
	for _, field := range c.root.Fields {
		file, secret := prop.Reveal(inputs[field.Name])
		if field.Override.File == 0 || !assets.IsFile(file) {
			continue
		}
		attribute, hash := field.Schema.Name, assets.Hash(file)
		unchanged := hash != "" && hash == assets.Hash(prop.Plain(oldInputs[field.Name]))
		text, err := c.server.files.Render(c.ctx, file, field.Override.File, secret || field.Secret)
		rendered := structpb.NewStringValue(text)
		switch stored, outdated := prior.Get(attribute), unchanged && errors.Is(err, assets.ErrChanged); {
		case err == nil:
		case outdated && stored.IsPresent():
			rendered, secret = structpb.NewStringValue(stored.Text()), secret || stored.IsSecret()
		case outdated || errors.Is(err, assets.ErrWithheld):
			rendered = prop.Unknown()
		default:
			rendered = prop.Unknown()
			problems = append(problems, convert.Problem{Path: tfvalue.Path{{Key: field.Name}}, Reason: err.Error()})
		}
		if secret {
			rendered = prop.Secret(rendered)
		}
		inputs = editable(inputs)
		inputs[field.Name] = rendered

		switch {
		case !unchanged || prior.IsNull():
		case err == nil && strings.Contains(prior.Get(attribute).Text(), hash):
			// State holds a path, perhaps another machine's, or the bare hash that the peer stores.
			c.unchangedFiles = append(c.unchangedFiles, unchangedFile{attribute, tfvalue.String(text)})
		case err != nil || field.Override.File == override.ArchiveBase64: // other code packs other bytes
			c.unchangedFiles = append(c.unchangedFiles, unchangedFile{attribute: attribute})
		}
	}
	return inputs, problems
}

// sparingUnchangedFiles keeps a change from being about how an unchanged file is spelled.
func (c *resourceCall) sparingUnchangedFiles(change lifecycle.Change) lifecycle.Change {
	for _, file := range c.unchangedFiles {
		change.Ignore = append(change.Ignore, tfvalue.Path{{Key: file.attribute}})
		if prior := change.Prior.Value; !file.today.IsNull() {
			change.Prior.Value = prior.With(file.attribute, file.today.WithSecret(prior.Get(file.attribute).IsSecret()))
		}
	}
	return change
}
