package neo

import (
	"fmt"
	"math"
	"slices"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"guildgraph/internal/lists"
)

// plainValue turns one of the driver's values into what a RowWriter takes.
// Element ids are left out, since they are not stable.
func plainValue(value any) any {
	switch v := value.(type) {
	case float64:
		// A stored list cannot hold null, so NaN stands for it. JSON has neither NaN nor infinities.
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
	case []any:
		return lists.Map(v, plainValue)
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, field := range v {
			fields[key] = plainValue(field)
		}
		return fields
	case neo4j.Node:
		return plainNode(v)
	case neo4j.Relationship:
		return plainRelationship(v)
	case neo4j.Path:
		return plainPath(v)
	case neo4j.Point2D:
		return Params{"srid": int64(v.SpatialRefId), "x": v.X, "y": v.Y}
	case neo4j.Point3D:
		return Params{"srid": int64(v.SpatialRefId), "x": v.X, "y": v.Y, "z": v.Z}
	case neo4j.Date, neo4j.LocalDateTime, neo4j.LocalTime, neo4j.Time, neo4j.Duration:
		return fmt.Sprint(v) // ISO 8601.
	}
	return value
}

func plainNode(n neo4j.Node) any {
	labels := lists.Map(slices.Sorted(slices.Values(n.Labels)), func(label string) any { return label })
	return Params{"labels": labels, "properties": plainValue(n.Props)}
}

func plainRelationship(r neo4j.Relationship) Params {
	return Params{"type": r.Type, "properties": plainValue(r.Props)}
}

// plainPath lists the nodes in the order walked, and gives each relationship's ends as places in that list.
func plainPath(p neo4j.Path) Params {
	if len(p.Nodes) == 0 {
		return nil
	}
	// The driver lists a node once, however often the path visits it.
	byID := map[string]neo4j.Node{}
	for _, n := range p.Nodes {
		byID[n.ElementId] = n
	}
	here := p.Nodes[0]
	nodes, steps := []any{plainNode(here)}, []any{}
	for i, r := range p.Relationships {
		step, next := plainRelationship(r), r.EndElementId
		step["from"], step["to"] = int64(i), int64(i+1)
		if r.StartElementId != here.ElementId {
			step["from"], step["to"], next = int64(i+1), int64(i), r.StartElementId
		}
		here = byID[next]
		nodes, steps = append(nodes, plainNode(here)), append(steps, step)
	}
	return Params{"nodes": nodes, "relationships": steps}
}
