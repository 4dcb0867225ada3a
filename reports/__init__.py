"""What the commits of a board say: leaderboards, history, explained changes, findings and exports."""
