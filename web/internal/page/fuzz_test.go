package page_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// FuzzMarkdown reads what is rendered as a browser does, and holds that nothing in it can act.
func FuzzMarkdown(f *testing.F) {
	f.Add("# Title\n\n$a<b$ and $$\nx\n$$ [a](javascript:alert(1)) ![b](images/../b.png) List<T>\n\n|a|\n|:-|\n|<svg onload=a>|")
	f.Add("- $$a\n\tb$$\n> $$\n<a href=\" jav&#97;script:a\" onclick=a><img src=x onerror=a><iframe src=a></iframe><script>a</script>")
	f.Fuzz(func(t *testing.T, source string) {
		rendered := render(t, source)
		page, err := html.Parse(strings.NewReader(rendered))
		if err != nil {
			return // nested past what the parser takes
		}
		for node := range page.Descendants() {
			acts := node.Type == html.ElementNode && slices.Contains(strings.Fields("script style iframe object embed form input button svg math link meta base"), node.Data)
			for _, a := range node.Attr {
				to, _ := url.Parse(strings.TrimSpace(a.Val))
				acts = acts || !slices.Contains(strings.Fields("href src alt start align class width target rel"), a.Key) ||
					a.Key == "href" && to != nil && (to.Scheme == "javascript" || to.Scheme == "vbscript")
			}
			if acts {
				t.Fatalf("got %s with %v in %q", node.Data, node.Attr, rendered)
			}
		}
	})
}
