package dev.footfall.internal.symbols;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.footfall.internal.linux.KernelFiles;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps copies of recorded binaries, in a private corner of perf's build-id cache:
 *
 * <pre>
 * ~/.debug/footfall/IDENTITY/elf
 * ~/.debug/.build-id/ID/ENTITY -&gt; ../../footfall/IDENTITY     for perf
 * </pre>
 *
 * A user with no home to write in gets a directory in {@code /tmp} instead. A copy appears whole or
 * not at all, so any number of recorders and readers may share the cache.
 */
public final class BinaryCache {
  /** What is kept of one binary, in the order in which it is worth reading. */
  public enum Part {
    FILE("elf"),
    /** What the process had loaded of a file that could not be opened. */
    LOADED_IMAGE("image"),
    DEBUG_FILE("debug");

    final String fileName;

    Part(String fileName) {
      this.fileName = fileName;
    }
  }

  /** Writes a copy. */
  public interface Source {
    /** Returns whether the copy is good. */
    boolean copyTo(FileChannel target) throws IOException;
  }

  private static final String OWN_DIRECTORY = "footfall";
  private static final String PARTIAL = ".partial";
  private static final long SPACE_TO_LEAVE = 256 << 20;
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");

  private static final Set<PosixFilePermission> READ_AND_WRITE =
      PosixFilePermissions.fromString("rw-------");

  private BinaryCache() {}

  static Path perfCache() {
    String chosen = System.getenv("PERF_BUILDID_DIR");
    if (chosen != null && !chosen.isEmpty()) {
      return Path.of(chosen);
    }
    String home = System.getenv("HOME");
    return Path.of(home == null ? System.getProperty("user.home") : home, ".debug");
  }

  /** Where a part of a binary may have been kept. */
  public static List<Path> placesOf(FileIdentity identity, Part part) {
    List<Path> places = new ArrayList<>();
    places.add(perfCache().resolve(OWN_DIRECTORY, nameOf(identity), part.fileName));
    if (isOwn(fallback())) {
      places.add(fallback().resolve(nameOf(identity), part.fileName));
    }
    return places;
  }

  /**
   * Keeps a copy of {@code size} bytes, unless there is one as large: a stripped file has the build
   * id of the whole one. Fails if there is no room or no place to write.
   */
  public static void keep(FileIdentity identity, Part part, long size, Source source)
      throws IOException {
    for (Path place : placesOf(identity, part)) {
      if (place.toFile().length() >= size) {
        markUsed(identity);
        return;
      }
    }
    Path entry;
    try {
      entry = write(homeDirectory(), identity, part, size, source);
    } catch (IOException e) {
      write(privateDirectory(fallback()), identity, part, size, source);
      return;
    }
    if (entry != null && part == Part.FILE && identity.buildId() != null) {
      linkForPerf(identity.hex(), entry);
    }
  }

  /** Keeps a binary's copy, if it has one, from being cleaned away for some hours. */
  public static void markUsed(FileIdentity identity) {
    for (Path place : placesOf(identity, Part.FILE)) {
      place.toFile().getParentFile().setLastModified(System.currentTimeMillis());
    }
  }

  /** Returns the binary's directory, or null if the copy was no good. */
  private static @Nullable Path write(
      Path directory, FileIdentity identity, Part part, long size, Source source)
      throws IOException {
    CacheCleaner.cleanIfDue(directory, sizeLimit(), BinaryCache::unlinkForPerf);
    if (directory.toFile().getUsableSpace() < size + SPACE_TO_LEAVE) {
      throw new IOException(directory + ": too little space is left");
    }
    Path entry = Files.createDirectories(directory.resolve(nameOf(identity)));
    removeLeftovers(entry);
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path partial = entry.resolve(unique.concat(PARTIAL));
    try {
      Files.createFile(partial, PosixFilePermissions.asFileAttribute(READ_AND_WRITE));
      try (FileOutputStream target = new FileOutputStream(partial.toFile())) {
        if (!source.copyTo(target.getChannel())) {
          return null;
        }
      }
      Files.move(partial, entry.resolve(part.fileName), StandardCopyOption.ATOMIC_MOVE);
      return entry;
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  /** A recorder that was killed may have left half a copy. A live one keeps writing to its own. */
  private static void removeLeftovers(Path entry) throws IOException {
    long abandoned = System.currentTimeMillis() - TimeUnit.MINUTES.toMillis(10);
    for (File file : Objects.requireNonNullElse(entry.toFile().listFiles(), new File[0])) {
      if (file.getName().endsWith(PARTIAL) && file.lastModified() < abandoned) {
        Files.deleteIfExists(file.toPath());
      }
    }
  }

  private static void linkForPerf(String buildId, Path entry) {
    try {
      Path links =
          Files.createDirectories(perfCache().resolve(".build-id", buildId.substring(0, 2)));
      Files.createSymbolicLink(links.resolve(buildId.substring(2)), links.relativize(entry));
    } catch (IOException _) {
      // As a rule, perf has filed this build itself. footfall does not need the link.
    }
  }

  /** The name of an entry lacks the zeros that a build id may end in. */
  private static void unlinkForPerf(Path entry) {
    String name = String.valueOf(entry.getFileName());
    Path links = perfCache().resolve(".build-id", name.substring(0, Math.min(2, name.length())));
    for (File link : Objects.requireNonNullElse(links.toFile().listFiles(), new File[0])) {
      try {
        if (links
            .resolve(Files.readSymbolicLink(link.toPath()))
            .normalize()
            .equals(entry.normalize())) {
          Files.delete(link.toPath());
        }
      } catch (IOException _) {
        // It is no link, and so not ours.
      }
    }
  }

  private static long sizeLimit() throws IOException {
    String megabytes = System.getenv().getOrDefault("FOOTFALL_CACHE_MB", "");
    if (!megabytes.matches("[0-9]{0,12}")) {
      throw new IOException("FOOTFALL_CACHE_MB: '" + megabytes + "' is no whole number");
    }
    return megabytes.isEmpty() ? CacheCleaner.DEFAULT_SIZE : Long.parseLong(megabytes) << 20;
  }

  /** Under sudo, the home may be another user's, who could not use what we made there. */
  private static Path homeDirectory() throws IOException {
    Path existing = perfCache().toAbsolutePath();
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    if (System.getenv("PERF_BUILDID_DIR") == null && !isOwn(existing.toRealPath())) {
      throw new IOException(existing + ": belongs to another user");
    }
    return privateDirectory(Files.createDirectories(perfCache()).resolve(OWN_DIRECTORY));
  }

  private static Path privateDirectory(Path directory) throws IOException {
    Files.createDirectories(directory, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    if (!isOwn(directory)) {
      throw new IOException(directory + ": belongs to another user");
    }
    return directory;
  }

  private static Path fallback() {
    return Path.of("/tmp/footfall-binaries-".concat(Integer.toUnsignedString(User.ID)));
  }

  private static boolean isOwn(Path directory) {
    try {
      return Files.isDirectory(directory, NOFOLLOW_LINKS)
          && (int) Files.getAttribute(directory, "unix:uid", NOFOLLOW_LINKS) == User.ID;
    } catch (IOException | UnsupportedOperationException _) {
      return false;
    }
  }

  /** A recording has at most 20 bytes of a build id. */
  private static String nameOf(FileIdentity identity) {
    String hex = identity.hex();
    return identity.buildId() == null
        ? "fingerprint-".concat(hex)
        : SearchPath.unpadded(hex.substring(0, Math.min(hex.length(), BuildIds.RECORDED_DIGITS)));
  }

  private static final class User {
    /** The effective id, or -1 on another operating system. */
    static final int ID = read();

    private static int read() {
      String ids = KernelFiles.field("/proc/self/status", "Uid");
      return ids == null ? -1 : Integer.parseUnsignedInt(ids.split("\t", -1)[1]);
    }
  }
}
