package dev.footfall.internal.pack;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.pack.PackEntry.Role;
import dev.footfall.internal.parallel.Lazy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** An opened pack. Each file is expanded once, when it is first needed. Thread-safe. */
public final class Pack {
  private final String name;
  private final Diagnostics diagnostics;
  private final Map<PackEntry, Lazy<@Nullable Bytes>> files = new LinkedHashMap<>();

  /** Each member once, or a small pack could pass one off as any number of files. */
  private final Map<Key, Set<Lazy<@Nullable Bytes>>> byKey = new HashMap<>();

  private final Map<PackEntry, Bytes> storedCode = new LinkedHashMap<>();

  private record Key(Role role, String key) {}

  public Pack(Bytes content, Diagnostics diagnostics) {
    this.name = content.name();
    this.diagnostics = diagnostics;
    Map<String, Tar.Member> members = Tar.read(content);
    Tar.Member manifest = members.get(Manifest.MEMBER);
    if (manifest == null) {
      throw content.malformed(0, "the pack's first header is damaged; copy it again");
    }
    Map<String, Lazy<@Nullable Bytes>> byMember = new HashMap<>();
    for (Manifest.Item item : Manifest.read(manifest.content())) {
      Tar.Member member = members.get(item.member());
      if (member == null || !member.whole()) {
        diagnostics.damage(
            name + ": is cut short or damaged, so some of its files are lost; copy it again");
      }
      // A part of a recording or a dump is still good. A part of a binary could mislead.
      boolean isStream = item.entry().role() == Role.RECORDING || item.entry().role() == Role.JIT;
      if (member != null && (member.whole() || isStream)) {
        Lazy<@Nullable Bytes> file =
            byMember.computeIfAbsent(
                item.member(), _ -> new Lazy<@Nullable Bytes>(() -> expand(item, member)));
        files.put(item.entry(), file);
        if (!isStream) {
          storedCode.put(item.entry(), member.content());
        }
        Key key = new Key(item.entry().role(), item.entry().key());
        byKey.computeIfAbsent(key, _ -> new LinkedHashSet<>()).add(file);
      }
    }
  }

  public static boolean hasMagic(Bytes content) {
    return Tar.startsWith(content, Manifest.MEMBER);
  }

  public String name() {
    return name;
  }

  /** Equal for two packs that have the same binaries, debug files and kernel symbols. */
  public String fingerprintOfCode() {
    StringBuilder fingerprint = new StringBuilder();
    IdentityHashMap<Bytes, Long> checksums = new IdentityHashMap<>();
    storedCode.forEach((entry, stored) ->
        fingerprint
            .append(entry)
            .append(stored.size())
            .append('/')
            .append(checksums.computeIfAbsent(stored, Pack::checksum)));
    return fingerprint.toString();
  }

  /** The perf.data, and then the parts of its directory if it was one. */
  public List<Bytes> recording() {
    List<Bytes> parts = contents(Role.RECORDING, "");
    if (parts.isEmpty()) {
      throw new FootfallException(name + ": the pack has no readable recording");
    }
    return parts;
  }

  public List<PackEntry> entries(Role role) {
    List<PackEntry> entries = new ArrayList<>(files.keySet());
    entries.removeIf(entry -> entry.role() != role);
    return entries;
  }

  /** Null, and reported, if it is damaged. */
  public @Nullable Bytes content(PackEntry entry) {
    Lazy<@Nullable Bytes> content = files.get(entry);
    return content == null ? null : content.get();
  }

  /** The readable files with this role and key. */
  public List<Bytes> contents(Role role, String key) {
    List<Bytes> contents = new ArrayList<>();
    for (Lazy<@Nullable Bytes> file : byKey.getOrDefault(new Key(role, key), Set.of())) {
      Bytes content = file.get();
      if (content != null) {
        contents.add(content);
      }
    }
    return contents;
  }

  private static long checksum(Bytes stored) {
    CRC32C checksum = new CRC32C();
    byte[] buffer = new byte[1 << 16];
    for (long offset = 0; offset < stored.size(); offset += buffer.length) {
      checksum.update(buffer, 0, stored.copyUpTo(offset, buffer, 0, buffer.length));
    }
    return checksum.getValue();
  }

  private @Nullable Bytes expand(Manifest.Item item, Tar.Member member) {
    String shown = item.entry().role() == Role.RECORDING ? name : item.entry().name();
    try {
      return item.member().endsWith(Compression.SUFFIX)
          ? Compression.expand(shown, member)
          : member.content().named(shown);
    } catch (IOException e) {
      diagnostics.damage(
          name + ": its copy of " + item.entry().name() + " is damaged (" + e.getMessage() + ")");
      return null;
    }
  }
}
