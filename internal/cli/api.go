package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	corev1 "k8s.io/api/core/v1"
)

var apiMethods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodDelete}

func newAPI(k *kube) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "api NAME METHOD PATH",
		Short: "Call Elasticsearch's REST API through a port-forward",
		Example: "  kubectl es api logs GET '/_cat/shards?v'\n" +
			"  kubectl es api logs PUT /orders/_settings -d '{\"number_of_replicas\": 1}'\n" +
			"  kubectl es api logs POST /_bulk -d @orders.ndjson",
		Args:              cobra.MatchAll(apiArguments, noEmptyFlags("data", "node", loginFlag)),
		ValidArgsFunction: k.completeAPI,
	}
	data := cmd.Flags().StringP("data", "d", "", "The request's body: JSON, or @FILE, or @- for standard input")
	node := cmd.Flags().String("node", "", "Ask the node in this pod, and no other")
	loginSecret := bindLogin(cmd)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("node", k.completeFrom(nodeNames)))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		body, err := readBody(*data, cmd.InOrStdin())
		if err != nil {
			return err
		}
		c, es, err := k.cluster(cmd, args[0])
		if err != nil {
			return err
		}
		ctx := cmd.Context()
		pods, err := c.pods(ctx, es)
		if err != nil {
			return err
		}
		if *node != "" {
			if pods = slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return pod.Name != *node }); len(pods) == 0 {
				return fmt.Errorf("%s has no pod %q: kubectl es status %s lists its nodes", es.Name, *node, es.Name)
			}
		}
		t, err := c.reach(ctx, es, pods, *loginSecret)
		if errors.Is(err, errNoNode) {
			return fmt.Errorf("%w. kubectl es status %s shows the state of each pod", err, es.Name)
		} else if err != nil {
			return err
		}
		defer t.close()
		// A request such as a force merge takes hours, so only --request-timeout limits it.
		if c.config.Timeout > 0 {
			var cancel func()
			ctx, cancel = context.WithTimeout(ctx, c.config.Timeout)
			defer cancel()
		}
		return t.relay(ctx, strings.ToUpper(args[1]), escapeTarget(args[2]), body, cmd.OutOrStdout())
	}
	return cmd
}

var wholeURL = regexp.MustCompile(`^(?i)https?://`)

func apiArguments(_ *cobra.Command, args []string) error {
	switch {
	case len(args) != 3:
		return errors.New("give a cluster, a method and a path, as in: kubectl es api logs GET /_cluster/health")
	case !slices.Contains(apiMethods, strings.ToUpper(args[1])):
		return fmt.Errorf("%q is not a method of Elasticsearch: choose from %s", args[1], strings.Join(apiMethods, ", "))
	case args[2] == "":
		return errors.New("the path is empty: give one such as /_cluster/health, or / for the root")
	case wholeURL.MatchString(args[2]):
		return errors.New("give only the path, such as /_cluster/health: the request always goes to the named cluster")
	}
	return nil
}

func (k *kube) completeAPI(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 1 {
		return apiMethods, cobra.ShellCompDirectiveNoFileComp
	}
	return k.completeCluster(cmd, args, typed)
}

// readBody follows curl in taking @ for a file. No JSON begins with that character.
func readBody(data string, stdin io.Reader) (body []byte, err error) {
	switch file, isFile := strings.CutPrefix(data, "@"); {
	case !isFile:
		return []byte(data), nil
	case file == "-":
		body, err = io.ReadAll(stdin)
	default:
		body, err = os.ReadFile(file)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the body: %w", err)
	}
	// Many APIs take a missing body to mean everything.
	if len(body) == 0 {
		return nil, fmt.Errorf("the body in %s is empty: give it content, or leave --data out", data)
	}
	return body, nil
}

// escapeOrUnsafe matches an escape, or else one character that a URL cannot hold as it is.
var escapeOrUnsafe = regexp.MustCompile(`%[[:xdigit:]]{2}|[^-\w.~!$&'()*+,;=:@/?]`)

// escapeTarget makes a path with its query fit for a URL. What the user has escaped stays so, and # is a character like any other.
func escapeTarget(target string) string {
	return "/" + escapeOrUnsafe.ReplaceAllStringFunc(strings.TrimPrefix(target, "/"), func(match string) string {
		if len(match) == 3 && match[0] == '%' {
			return match
		}
		return url.PathEscape(match)
	})
}

// relay prints the answer to a request, also if it is an error.
func (t *tunnel) relay(ctx context.Context, method, target string, body []byte, out io.Writer) error {
	response, err := t.send(ctx, method, target, body)
	if err != nil {
		return fmt.Errorf("%w. The request may have been carried out all the same", err)
	}
	defer response.Body.Close()
	var answer io.Reader = response.Body
	if newPage(out).terminal {
		// A server gets no say over the terminal, and the prompt gets a line of its own.
		harmless := runes.Remove(runes.Predicate(func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }))
		answer = io.MultiReader(transform.NewReader(answer, harmless), strings.NewReader("\n"))
	}
	if _, err := io.Copy(out, answer); err != nil {
		return fmt.Errorf("passing on the answer of %s: %w", t.node, plainly(err))
	}
	return t.refusal(response.StatusCode)
}

// refusal is nil for an HTTP status that means success.
func (t *tunnel) refusal(status int) error {
	switch {
	case status/100 == 2:
		return nil
	case status == http.StatusUnauthorized:
		return fmt.Errorf("%s answered HTTP 401, so it does not accept the password. If that has just changed, try again in a moment", t.node)
	}
	return fmt.Errorf("%s answered HTTP %d %s", t.node, status, http.StatusText(status))
}
