package main

import (
	"strings"
	"testing"
)

func TestPlainSettingsAreSavedOnlyWhenGiven(t *testing.T) {
	newMirror(t).moveTo(t, "none")
	executable := petIn(t, t.TempDir(), first)
	if saved := string(add(t, executable, "--plain-settings", "token").Parameterization.Parameter); !strings.Contains(saved, `"plainSettings":["token"]`) {
		t.Errorf("with the flag: %s", saved)
	}
	if saved := string(add(t, executable).Parameterization.Parameter); strings.Contains(saved, "plainSettings") {
		t.Errorf("without it: %s", saved)
	}
	_, err := tryToAdd(t, executable, "--plain-settings", "vet.pasword")
	wantError(t, err, `--plain-settings: the provider has no setting "vet.pasword"`, `"vet.password"`)
	_, err = tryToAdd(t, executable, "--plain-settings", "vet.password")
	wantError(t, err, "vet.password is no longer secret", acceptVariable)
}

func TestASettingThatWasStoredInTheClearIsHiddenWithNoReplacement(t *testing.T) {
	stack, executable := newStack(t, newMirror(t)), petIn(t, t.TempDir(), first)
	stack.Run("package", "add", pluginName, executable, "--", "--plain-settings", "token,vet.password")
	stack.Run("config", "set", "pet:owner", "ann")
	stack.Run("config", "set", "--plaintext", "pet:token", "credential-1")
	edit(t, stack, `
resources:
  clinic: {type: "pulumi:providers:pet", properties: {owner: bob, token: credential-2, vet: {password: credential-3}}}
  rex: {type: "pet:Dog"}
  fido: {type: "pet:Dog", options: {provider: "${clinic}"}}
`)
	stack.Run("up")
	wantReadable := func(want bool) {
		t.Helper()
		state := stack.Run("stack", "export").Output
		for _, credential := range []string{"credential-1", "credential-2", "credential-3"} {
			if strings.Contains(state, credential) != want {
				t.Errorf("%s must be readable: %v, in\n%s", credential, want, state)
			}
		}
	}
	wantReadable(true)

	stack.Run("package", "add", pluginName, executable)
	stack.WantChanges(stack.Run("up"), map[string]string{"clinic": "update"})
	wantReadable(false)
}
