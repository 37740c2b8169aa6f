package bridge

import (
	"errors"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/assets"
	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// unchangedFile is a file input whose content is as it was, though the stored string may not show it.
type unchangedFile struct {
	attribute string
	// today, unless null, is the string that takes the place of the stored one.
	today tfvalue.Value
}

// renderFiles returns inputs with each asset replaced by the string that the provider gets. A file whose hash is
// that of the old input passes even if it has changed, since under ignoreChanges the engine sends the old hash
// with today's path. Prior is null where there is no object.
func (c *resourceCall) renderFiles(
	inputs, oldInputs prop.Fields, prior tfvalue.Value,
) (_ prop.Fields, unchangedFiles []unchangedFile, problems []convert.Problem) {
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
			problems = append(problems, convert.Problem{Path: prop.Path{{Key: field.Name}}, Reason: err.Error()})
		}
		if secret {
			rendered = prop.Secret(rendered)
		}
		inputs = editable(inputs)
		inputs[field.Name] = rendered

		switch {
		case !unchanged || prior.IsNull():
		case err == nil && strings.Contains(prior.Get(attribute).Text(), hash):
			// State holds a path, perhaps another machine's, or the bare hash that pulumi-terraform-bridge stores.
			unchangedFiles = append(unchangedFiles, unchangedFile{attribute, tfvalue.String(text)})
		case err != nil || field.Override.File == override.ArchiveBase64: // other code packs other bytes
			unchangedFiles = append(unchangedFiles, unchangedFile{attribute: attribute})
		}
	}
	return inputs, unchangedFiles, problems
}

// sparingUnchangedFiles keeps a change from being about how an unchanged file is spelled.
func (in inputs) sparingUnchangedFiles(change prc.Change) prc.Change {
	for _, file := range in.unchangedFiles {
		change.Ignore = append(change.Ignore, tfvalue.Path{{Key: file.attribute}})
		if prior := valueOf(change.Prior); !file.today.IsNull() {
			change.Prior = withValue(change.Prior, prior.With(file.attribute, file.today.WithSecret(prior.Get(file.attribute).IsSecret())))
		}
	}
	return change
}
