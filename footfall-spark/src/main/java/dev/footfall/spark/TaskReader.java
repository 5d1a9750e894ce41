package dev.footfall.spark;

import dev.footfall.FootfallException;
import dev.footfall.merge.InseparableException;
import dev.footfall.merge.MergedProfile;
import dev.footfall.merge.NamedStack;
import dev.footfall.merge.SourceFile;
import dev.footfall.merge.SourceReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.util.TaskCompletionListener;

/** Reads one task's inputs with footfall's own reader, wherever they lie, and skips the bad. */
final class TaskReader {
  private final Work work;
  private final SourceReader reader;
  private final LocalCopies copies = new LocalCopies();

  private TaskReader(Work work) {
    this.work = work;
    reader = work.newReader();
  }

  /** It lasts until the current task ends. */
  static TaskReader open(Work work) {
    TaskReader reader = new TaskReader(work);
    TaskCompletionListener cleanUp = _ -> reader.copies.close();
    TaskContext.get().addTaskCompletionListener(cleanUp);
    return reader;
  }

  /** Empty if the file is skipped. */
  Optional<SourceFile> identify(Entry file) {
    return attempt(file, /* withCompanions= */ false, reader::identify);
  }

  /** Hands over the claimed sources, with the file that they came from. */
  void read(Claims claims, BiConsumer<Entry, MergedProfile> consumer) {
    Entry file = claims.owner();
    Optional<MergedProfile> profile =
        attempt(file, /* withCompanions= */ true, local -> read(claims, local));
    if (profile.isEmpty()) {
      claims.withoutOwner().forEach(next -> read(next, consumer));
      return;
    }
    for (Entry duplicate : claims.duplicates()) {
      String repeated =
          duplicate.path().equals(file.path())
              ? "is given more than once"
              : "repeats what " + file.name() + " has";
      work.remarks().duplicates().add(duplicate.name() + ": " + repeated + ", which counts once");
    }
    consumer.accept(file, profile.get());
  }

  void name(MergedProfile profile, Consumer<NamedStack> consumer) {
    reader.stacks(profile, consumer);
  }

  private MergedProfile read(Claims claims, Path local) {
    Set<Long> ids = claims.ids();
    LongPredicate wanted =
        id -> {
          // An id is a checksum of the content.
          if (claims.ownerHasOneSource() && !ids.contains(id)) {
            throw new FootfallException(local + ": is still growing");
          }
          return ids.contains(id);
        };
    MergedProfile profile = reader.read(local, wanted);
    profile.warnings().forEach(warning -> work.warn(reworded(warning, local, claims.owner())));
    return profile;
  }

  private <T> Optional<T> attempt(Entry file, boolean withCompanions, Function<Path, T> reading) {
    Optional<Path> local = Locations.local(file.path());
    if (local.isPresent()) {
      return attempt(file, local.get(), reading);
    }
    try {
      FileSystem fileSystem = work.fileSystemOf(file.path());
      if (withCompanions) {
        copies.fetchCompanions(file, fileSystem);
      }
      return attempt(file, copies.fetch(file, fileSystem), reading);
    } catch (IOException e) {
      skip(file, e);
      return Optional.empty();
    } finally {
      copies.discard(file);
    }
  }

  private <T> Optional<T> attempt(Entry file, Path local, Function<Path, T> reading) {
    if (Files.exists(local) && !Files.isRegularFile(local) && !Files.isDirectory(local)) {
      work.skip(file.name() + ": not a regular file");
      return Optional.empty();
    }
    try {
      return Optional.of(reading.apply(local));
    } catch (FootfallException e) {
      // Killing a task, such as the slower of two attempts, breaks its reading of a good file.
      if (TaskContext.get().isInterrupted()) {
        throw new TaskKilledException();
      }
      String cause = reworded(String.valueOf(e.getMessage()), local, file);
      if (e instanceof InseparableException) {
        throw new FootfallException(cause);
      }
      work.skip(cause.startsWith(file.name()) ? cause : file.name() + ": " + cause);
      return Optional.empty();
    }
  }

  private void skip(Entry file, IOException failure) {
    try {
      work.skip(Locations.faultOfInput(file.path(), failure));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Names the input and its companions, and not our copies. */
  private static String reworded(String message, Path local, Entry file) {
    return Locations.local(file.path()).isPresent()
        ? message
        : message.replace(local.getParent() + "/", file.name().replaceFirst("[^/]*$", ""));
  }
}
