// The story of the fight or the campaign, as the host tells it to the players.

import { fill } from "./dom.js";
import { drawStory } from "./lines.js";

const ASK_AGAIN_MS = 700;

/** The first telling may lack its turning point, so this asks again for as long as `place` is in sight. */
export async function showRecap(connection, place, wholeCampaign) {
  const told = await connection.call("retelling", true, wholeCampaign).catch(() => null);
  if (told) fill(place, told.stories.map(drawStory));
  if (!told || told.is_provisional) {
    setTimeout(() => place.offsetParent && showRecap(connection, place, wholeCampaign), ASK_AGAIN_MS);
  }
}
