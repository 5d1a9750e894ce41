package dev.footfall.internal.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a running process had mapped when {@code /proc/PID/maps} was read.
 *
 * @param regions in order of address
 */
public record ProcessMaps(int pid, List<Region> regions) {
  private static final String DELETED = " (deleted)";

  /**
   * One mapping.
   *
   * @param end exclusive
   * @param permissions as the kernel spells them, for example {@code r-xp}
   * @param path in the process's own view; empty if anonymous, or a name such as {@code [vdso]}
   * @param deleted whether the file has been removed or replaced since it was mapped
   */
  public record Region(
      long start,
      long end,
      String permissions,
      long fileOffset,
      int deviceMajor,
      int deviceMinor,
      long inode,
      String path,
      boolean deleted) {
    public long size() {
      return end - start;
    }

    public boolean contains(long address) {
      return Long.compareUnsigned(address - start, size()) < 0;
    }

    public boolean isReadable() {
      return permissions.charAt(0) == 'r';
    }

    public boolean isWritable() {
      return permissions.charAt(1) == 'w';
    }

    public boolean isExecutable() {
      return permissions.charAt(2) == 'x';
    }

    public boolean isShared() {
      return permissions.charAt(3) == 's';
    }

    public boolean isFile() {
      return inode != 0 && path.startsWith("/");
    }
  }

  /** Fails, with the cure, if the process is gone or may not be read. */
  public static ProcessMaps read(int pid) {
    String text;
    try {
      text = new String(Files.readAllBytes(ProcessAccess.file(pid, "maps")), UTF_8);
    } catch (IOException e) {
      throw ProcessAccess.failure(pid, "mappings", e);
    }
    if (text.isEmpty()) {
      throw new ProcessGoneException(pid);
    }
    List<Region> regions = new ArrayList<>();
    for (String line : text.split("\n", 0)) {
      regions.add(parse(line));
    }
    return new ProcessMaps(pid, List.copyOf(regions));
  }

  /** The mapping that holds {@code address}. */
  public @Nullable Region find(long address) {
    for (Region region : regions) {
      if (region.contains(address)) {
        return region;
      }
    }
    return null;
  }

  /**
   * Where we can open the file of a mapping, even if the process is in a container. A deleted file
   * can be opened only with privilege.
   */
  public Path fileOf(Region region) {
    String range = Long.toHexString(region.start) + "-" + Long.toHexString(region.end);
    return ProcessAccess.file(pid, region.deleted ? "map_files/" + range : "root" + region.path);
  }

  /** A line is {@code START-END PERMISSIONS OFFSET MAJOR:MINOR INODE PATH}. */
  private static Region parse(String line) {
    String[] fields = line.split(" ", 6);
    String[] range = fields[0].split("-", 2);
    String[] device = fields[3].split(":", 2);
    String path = fields.length > 5 ? fields[5].stripLeading() : "";
    boolean deleted = path.endsWith(DELETED);
    return new Region(
        Long.parseUnsignedLong(range[0], 16),
        Long.parseUnsignedLong(range[1], 16),
        fields[1],
        Long.parseUnsignedLong(fields[2], 16),
        Integer.parseInt(device[0], 16),
        Integer.parseInt(device[1], 16),
        Long.parseUnsignedLong(fields[4]),
        deleted ? path.substring(0, path.length() - DELETED.length()) : path,
        deleted);
  }
}
