package dev.footfall.fuzz;

import com.github.luben.zstd.Zstd;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Zstandard;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

/** Inputs in gzip, zstd and xz: alone, in several members, and one within another. */
final class CompressedTarget implements ImportedTarget {
  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Zstandard.load();
    MadeUpRecordings.branches(seeds.file("recording"));
    Files.writeString(seeds.file("folded"), "app;main;parse 30\napp;main;emit 10\n".repeat(9));
    for (String name : List.of("folded", "recording")) {
      byte[] plain = Files.readAllBytes(seeds.file(name));
      List<byte[]> forms = List.of(gzip(plain), Zstd.compress(plain), xz(plain));
      for (int i = 0; i < forms.size(); i++) {
        Files.write(seeds.seed(name + "-" + i), forms.get(i));
        byte[] joined = new ByteSink().bytes(forms.get(i)).bytes(forms.get(i)).toArray();
        Files.write(seeds.seed(name + "-twice-" + i), joined);
      }
      Files.write(seeds.seed(name + "-layers"), Zstd.compress(xz(gzip(plain))));
    }
  }

  private static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(stored)) {
      out.write(content);
    }
    return stored.toByteArray();
  }

  private static byte[] xz(byte[] content) throws IOException {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    try (OutputStream out = new XZOutputStream(stored, new LZMA2Options(0))) {
      out.write(content);
    }
    return stored.toByteArray();
  }
}
