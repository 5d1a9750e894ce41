package dev.footfall.internal.pack;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Text;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** A pack's first member, which says what the others are. */
final class Manifest {
  static final String MEMBER = "footfall-pack.json";

  /** Raised only by a change that older readers would get wrong. They skip what is merely new. */
  private static final String VERSION = "1";

  /** Far more than the .dwo files of the largest programs. */
  private static final int MOST_FILES = 250_000;

  private static final String DAMAGED = "the pack's list of files is damaged; copy it again";

  private static final Set<String> KNOWN =
      Set.of("version", "role", "key", "name", "member", "buildId");

  /** An entry, and the member that has its content. Entries may share a member. */
  record Item(PackEntry entry, String member) {}

  private Manifest() {}

  static Bytes write(List<Item> items) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (JsonGenerator json = new JsonFactory().createGenerator(ObjectWriteContext.empty(), out)) {
      json.writeStartObject().writeName("version").writeNumber(VERSION);
      json.writeArrayPropertyStart("files");
      for (Item item : items) {
        PackEntry entry = item.entry();
        json.writeStartObject()
            .writeStringProperty("role", entry.role().toString())
            .writeStringProperty("key", entry.key())
            .writeStringProperty("name", entry.name())
            .writeStringProperty("member", item.member());
        if (entry.buildId() != null) {
          json.writeStringProperty("buildId", entry.buildId());
        }
        json.writeEndObject();
      }
      json.writeEndArray().writeEndObject();
    }
    return Bytes.of(MEMBER, out.toByteArray());
  }

  static List<Item> read(Bytes content) {
    List<Map<String, String>> files = new ArrayList<>();
    String version;
    try (JsonParser json =
        new JsonFactory().createParser(ObjectReadContext.empty(), content.stream())) {
      json.nextToken();
      version = properties(content, json, files).get("version");
    } catch (JacksonException e) {
      throw content.malformed(0, DAMAGED);
    }
    if (version == null) {
      throw content.malformed(0, DAMAGED);
    }
    if (!VERSION.equals(version)) {
      throw new FootfallException(
          (content.name() + ": is a pack of version " + version)
              + (", and this footfall reads version " + VERSION + "; use a newer one"));
    }
    List<Item> items = new ArrayList<>();
    for (Map<String, String> file : files) {
      PackEntry.Role role = PackEntry.Role.named(file.getOrDefault("role", ""));
      if (role != null) {
        String key = file.getOrDefault("key", "");
        PackEntry entry =
            new PackEntry(role, key, file.get("buildId"), file.getOrDefault("name", key));
        items.add(new Item(entry, file.getOrDefault("member", "")));
      }
    }
    return items;
  }

  /** An object's plain values. The objects in its {@code files} go to that list. */
  private static Map<String, String> properties(
      Bytes content, JsonParser json, List<Map<String, String>> files) {
    Map<String, String> properties = new HashMap<>();
    for (String name = json.nextName(); name != null; name = json.nextName()) {
      JsonToken value = json.nextToken();
      if (value == JsonToken.START_ARRAY && name.equals("files")) {
        while (json.nextToken() == JsonToken.START_OBJECT) {
          if (files.size() == MOST_FILES) {
            throw content.malformed(
                0, "the pack lists more than " + Text.grouped(MOST_FILES) + " files");
          }
          files.add(properties(content, json, new ArrayList<>()));
        }
      } else if (value != null && value.isScalarValue() && KNOWN.contains(name)) {
        properties.put(name, json.getString());
      } else {
        json.skipChildren();
      }
    }
    return properties;
  }
}
