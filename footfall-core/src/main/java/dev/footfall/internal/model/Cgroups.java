package dev.footfall.internal.model;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What the path of a cgroup tells. */
public final class Cgroups {
  /** As {@code docker ps} prints an id. */
  private static final int SHORT_ID_LENGTH = 12;

  /**
   * Docker, containerd, CRI-O and Podman name a cgroup {@code ID} or {@code RUNTIME-ID.scope}. The
   * monitor {@code conmon} has the id too, but runs outside the container.
   */
  private static final Pattern CONTAINER_ID =
      Pattern.compile("(?<=[/:-])(?<!conmon-)[0-9a-f]{64}(?=$|/|\\.scope)");

  private Cgroups() {}

  /** The id of the innermost container, or an empty string if the cgroup is in none. */
  public static String containerOf(String path) {
    return CONTAINER_ID.matcher(path).results().map(MatchResult::group).reduce("", (_, id) -> id);
  }

  public static String shortContainerOf(String path) {
    String id = containerOf(path);
    return id.substring(0, Math.min(id.length(), SHORT_ID_LENGTH));
  }
}
