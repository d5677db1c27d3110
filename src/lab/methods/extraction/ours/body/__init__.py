"""Stage 5: from each block's probability to the body's text. These rules are not learnt."""
