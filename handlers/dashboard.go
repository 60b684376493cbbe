package handlers

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
)

//go:embed dashboard/site
var dashboardFiles embed.FS

// dashboardPolicy lets the page load only its own files, and lets no script turn text into markup.
const dashboardPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// addDashboard serves the dashboard's files without a key. They hold no data, and the page asks for a key itself.
func addDashboard(engine *gin.Engine) {
	methods := []string{http.MethodGet, http.MethodHead}
	engine.Match(methods, "/", func(c *gin.Context) { serveDashboard(c, "/index.html") })
	engine.Match(methods, "/dashboard/*file", func(c *gin.Context) { serveDashboard(c, c.Param("file")) })
}

func serveDashboard(c *gin.Context, name string) {
	content, err := dashboardFiles.ReadFile("dashboard/site" + name)
	if err != nil {
		refuse(c, http.StatusNotFound, "the dashboard has no such file; it starts at /")
		return
	}
	c.Header("Content-Security-Policy", dashboardPolicy)
	c.Header("Referrer-Policy", "no-referrer")
	// Checked at each load, so that an upgrade never mixes old scripts with new.
	c.Header("Cache-Control", "no-cache")
	c.Header("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
	http.ServeContent(c.Writer, c.Request, name, time.Time{}, bytes.NewReader(content))
}
