package sandbox

import (
	"maps"
	"slices"
	"strings"

	"sparkler/classroom"
	"sparkler/vmm/network"
)

const (
	maxVariables = 500
	maxEnvBytes  = 100 << 10
)

// Env returns the variables that every execution gets, beside PATH and its like.
func (s *Sandbox) Env() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.env)
}

// processEnv is Env with what leads to the proxy.
func (s *Sandbox) processEnv() map[string]string {
	env := map[string]string{}
	if s.Info().Internet {
		for _, setting := range network.Env() {
			name, value, _ := strings.Cut(setting, "=")
			env[name] = value
		}
	}
	maps.Copy(env, s.Env())
	return env
}

// SetEnv replaces the variables, or merges into them, for executions that start later. It returns them all.
func (s *Sandbox) SetEnv(variables map[string]string, merge bool) (map[string]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.unusable(); err != nil {
		return nil, err
	}
	var old map[string]string
	if merge {
		old = s.env
	}
	env, err := mergeEnv(old, variables)
	if err != nil {
		return nil, err
	}
	s.env = env
	return maps.Clone(env), nil
}

func mergeEnv(old, added map[string]string) (map[string]string, error) {
	env, size := map[string]string{}, 0
	maps.Copy(env, old)
	maps.Copy(env, added)
	for name, value := range env {
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(value, "\x00") {
			return nil, classroom.Errorf(classroom.Invalid, "The variable %.60q cannot be set: it needs a name without “=”, and can hold no zero byte.", name)
		}
		size += len(name) + len(value)
	}
	if len(env) > maxVariables || size > maxEnvBytes {
		return nil, classroom.Errorf(classroom.TooLarge, "The environment may have at most %d variables, of %d KB together.", maxVariables, maxEnvBytes>>10)
	}
	return env, nil
}

func envList(env map[string]string) (list []string) {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		list = append(list, name+"="+env[name])
	}
	return list
}
