package dev.footfall.internal.export.pgo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.model.branches.BoltProfile;
import java.io.IOException;
import java.io.OutputStream;

/** Writes the text that {@code llvm-bolt -data} reads. */
public final class BoltWriter {
  private BoltWriter() {}

  public static void write(BoltProfile profile, OutputStream out) throws IOException {
    StringBuilder text = new StringBuilder(profile.edges().isEmpty() ? "no_lbr\n" : "");
    text.append(profile.translated() ? "boltedcollection\n" : "");
    for (BoltProfile.Hit hit : profile.hits()) {
      place(hit.place(), text).append(hit.count()).append('\n');
    }
    for (BoltProfile.Edge edge : profile.edges()) {
      place(edge.to(), place(edge.from(), text));
      text.append(edge.mispredictions()).append(' ').append(edge.count()).append('\n');
    }
    out.write(text.toString().getBytes(UTF_8));
  }

  private static StringBuilder place(BoltProfile.Place place, StringBuilder text) {
    String name = place.function().replace("\\", "\\\\").replace(" ", "\\ ").replace('\n', '?');
    text.append(name.isEmpty() ? "0 [unknown]" : "1 ").append(name);
    return text.append(' ').append(Long.toHexString(place.offset())).append(' ');
  }
}
