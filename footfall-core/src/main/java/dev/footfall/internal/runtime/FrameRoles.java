package dev.footfall.internal.runtime;

import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Tells the roles of one runtime's functions by the beginnings of their names. */
public final class FrameRoles {
  private final Map<FrameRole, Pattern> patterns = new EnumMap<>(FrameRole.class);

  /** Each of {@code beginnings} is a regular expression. */
  public FrameRoles with(FrameRole role, String... beginnings) {
    patterns.put(role, Pattern.compile(String.join("|", beginnings)));
    return this;
  }

  /** Of several roles that fit, the one that {@link FrameRole} lists last. */
  public FrameRole of(String function, FrameRole otherwise) {
    FrameRole found = otherwise;
    for (Map.Entry<FrameRole, Pattern> entry : patterns.entrySet()) {
      found = entry.getValue().matcher(function).lookingAt() ? entry.getKey() : found;
    }
    return found;
  }
}
