package config

// Serve holds the settings of the HTTP service.
type Serve struct {
	Listen string `json:"listen"`
}

func defaultServe() Serve { return Serve{Listen: "127.0.0.1:8080"} }

func (Serve) validate() error { return nil }
