package dev.footfall.internal.model.script;

import java.util.List;

/** Takes a recording's content, oldest first. */
public interface SampleListener {
  /** Lines such as {@code arch : x86_64}. */
  void header(List<String> lines);

  void sample(ListedSample sample);

  /** A record that is no sample, such as a mapping. */
  void sideband(ListedEvent event, ListedSample.Origin origin, String description);
}
