// The servers whose data is in an older format than $format. Release 2 recorded whether it had moved their campaigns.
MATCH (state:_State), (:Server {server: state.server})
WHERE coalesce(state.format, 0) < $format
RETURN state.server, state.campaigns_moved
