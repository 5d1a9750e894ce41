package dev.footfall.fuzz;

import com.github.luben.zstd.ZstdInputStream;
import dev.footfall.agent.JitFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Packs, with compressed members and with stored ones. */
final class PackTarget implements EventTarget {
  private static final String MANIFEST = "footfall-pack.json";
  private static final String COMPRESSED = ".zst";

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Path recording = seeds.file("perf.data");
    MadeUpRecordings.branches(recording);
    Path map = seeds.file(JitFormat.PERF_MAP.fileName(MadeUpRecordings.PID));
    Files.writeString(map, "7f0000001000 40 generated\n");
    seeds.footfall(
        List.of("pack", recording, "--jit", map, "-o", seeds.seed("compressed")),
        List.of("--symbol-dir", seeds.example("recording")));
    seeds.optional("a pack that tar made", () -> store(seeds));
  }

  /** A checksum guards each compressed member, so damage reaches the readers only without it. */
  private static void store(Seeds seeds) throws IOException {
    seeds.run("tar", "xf", seeds.seed("compressed"));
    try (DirectoryStream<Path> members = Files.newDirectoryStream(seeds.file("files"), "*.zst")) {
      for (Path member : members) {
        try (InputStream content = new ZstdInputStream(Files.newInputStream(member))) {
          Files.copy(content, Path.of(member.toString().replace(COMPRESSED, "")));
        }
        Files.delete(member);
      }
    }
    Path manifest = seeds.file(MANIFEST);
    Files.writeString(manifest, Files.readString(manifest).replace(COMPRESSED, ""));
    seeds.run("tar", "cf", seeds.seed("stored"), "--format=ustar", "-b1", MANIFEST, "files");
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) {
    return List.of(
        Command.of("report", input, "--format", "folded", "--lines"),
        Command.of("info", input),
        Command.of("script", input),
        Command.of("annotate", input),
        Command.of("pack", input, "-o", workspace.output("pack")));
  }
}
