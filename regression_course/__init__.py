"""The tools that teach the course: figures, explorers, exercises, reports and commands."""
