package dev.footfall.internal.pack;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Stage;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.parallel.Parallel;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects files and writes them as a pack. The same files in the same order give the same bytes.
 */
public final class PackWriter {
  private static final int LONGEST_BASE_NAME = 64;

  private record Member(String name, Bytes content) {}

  private final List<Bytes> contents = new ArrayList<>();
  private final Map<String, Integer> indexByName = new HashMap<>();
  private final Map<PackEntry, Integer> entries = new LinkedHashMap<>();

  /** Files of one name are one file, and are stored once. */
  public void add(PackEntry.Role role, String key, @Nullable String buildId, Bytes content) {
    Integer index = indexByName.get(content.name());
    if (index == null) {
      index = contents.size();
      indexByName.put(content.name(), index);
      contents.add(content);
    }
    entries.put(new PackEntry(role, key, buildId, content.name()), index);
  }

  public List<PackEntry> entries() {
    return List.copyOf(entries.keySet());
  }

  public void writeTo(OutputStream out, int threads, Diagnostics diagnostics) throws IOException {
    Member[] members = new Member[contents.size()];
    long total = contents.stream().mapToLong(Bytes::size).sum();
    try (Stage stage = diagnostics.begin("compressing", total)) {
      Parallel.forEach(
          threads,
          members.length,
          index -> {
            members[index] = store(index);
            stage.advance(contents.get(index).size());
          });
    }
    List<Manifest.Item> items = new ArrayList<>();
    entries.forEach((entry, index) -> items.add(new Manifest.Item(entry, members[index].name())));
    Tar.write(out, Manifest.MEMBER, Manifest.write(items));
    for (Member member : members) {
      Tar.write(out, member.name(), member.content());
    }
    Tar.finish(out);
  }

  private Member store(int index) {
    Bytes content = contents.get(index);
    String base = Text.baseName(content.name()).replaceAll("[^A-Za-z0-9._+-]", "_");
    String name =
        "files/" + index + "-" + base.substring(0, Math.min(base.length(), LONGEST_BASE_NAME));
    try {
      Bytes compressed = Compression.compress(content);
      return Compression.isWithinBound(compressed.size(), content.size())
          ? new Member(name + Compression.SUFFIX, compressed)
          : new Member(name + ".raw", content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
