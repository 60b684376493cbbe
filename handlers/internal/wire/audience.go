package wire

// AudienceQuery says who will read an answer's reasons.
type AudienceQuery struct {
	Audience string `query:"audience" enum:"team,player" doc:"By default the reasons are fit to show to the player, without their values and effects. team gives those for your own team."`
	Language string `query:"language" maxLength:"64" doc:"With audience=player, a tag such as de or pt-BR. The nearest language in serve.templates is used, or else English."`
}
