package dev.pipeline.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pipeline.cli.serve.state.Refusal;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.TargetFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.URIUtil;

/**
 * Admits a request, and hands it to the page's files or to the routes. The token is the first segment of every path: a
 * cookie would also go to whatever else listens on this host.
 */
final class Requests extends Handler.Abstract {
    private static final int OK = 200;
    private static final int MOVED = 307;
    private static final int INTERNAL_ERROR = 500;
    private static final int MOST_BODY_BYTES = 64 << 10;
    private static final Pattern PAGE_FILE = Pattern.compile("(?:prism/)?[a-z-]+(?:\\.min)?\\.(html|css|js|svg)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");
    private static final String POLICY =
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                    + " require-trusted-types-for 'script'";

    @SuppressWarnings("ArrayRecordComponent")
    private record Reply(int status, String type, byte[] body) {}

    private final ObjectMapper json = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private final Explorer explorer;
    private final Api api;
    private final String token;

    Requests(Explorer explorer, String token) {
        this.explorer = explorer;
        this.token = token;
        api = new Api(explorer, json);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws IOException {
        Reply reply;
        try {
            reply = answer(request, response);
        } catch (Refusal e) {
            reply = error(e.status, String.valueOf(e.getMessage()));
        } catch (BadInput | TargetFailure e) {
            reply = error(Refusal.UNPROCESSABLE, String.valueOf(e.getMessage()));
        } catch (RuntimeException | VirtualMachineError e) {
            reply = error(INTERNAL_ERROR, explorer.describe(e));
        }
        response.setStatus(reply.status());
        response.getHeaders()
                .put(HttpHeader.CONTENT_TYPE, reply.type() + "; charset=utf-8")
                .put(HttpHeader.CACHE_CONTROL, "no-store")
                .put("Content-Security-Policy", POLICY)
                .put("Cross-Origin-Resource-Policy", "same-origin")
                .put("Referrer-Policy", "same-origin")
                .put("X-Content-Type-Options", "nosniff");
        response.write(true, ByteBuffer.wrap(reply.body()), callback);
        return true;
    }

    private Reply answer(Request request, Response response) throws IOException {
        requireOwnOrigin(request);
        List<String> path =
                Stream.of(request.getHttpURI().getPath().split("/", -1)).skip(1).toList();
        if (path.isEmpty() || !MessageDigest.isEqual(path.get(0).getBytes(UTF_8), token.getBytes(UTF_8))) {
            throw new Refusal(
                    Refusal.FORBIDDEN,
                    "the token is missing or of another run; use the URL that 'pipeline serve' printed");
        }
        if (path.size() == 1) {
            response.getHeaders().put(HttpHeader.LOCATION, token + "/");
            return new Reply(MOVED, "text/plain", new byte[0]);
        }
        if (!path.get(1).equals("api")) {
            if (!request.getMethod().equals("GET")) {
                throw new Refusal(Refusal.WRONG_METHOD, "the page takes GET");
            }
            return pageFile(String.join("/", path.subList(1, path.size())));
        }
        Api.Call call = new Api.Call(
                request.getMethod(),
                path.stream().skip(2).map(URIUtil::decodePath).toList(),
                Optional.ofNullable(request.getHttpURI().getQuery()).map(query -> query.replaceFirst("^after=", "")),
                () -> body(request));
        return new Reply(OK, "application/json", json.writeValueAsBytes(api.answer(call)));
    }

    /** Another site's page can reach this port, under its own name too if it turns that name to loopback. */
    private static void requireOwnOrigin(Request request) {
        HttpFields headers = request.getHeaders();
        String host = String.valueOf(headers.get(HttpHeader.HOST)).toLowerCase(Locale.ROOT);
        int port = Request.getLocalPort(request);
        String withPort = host.contains(":") ? host : host + ":80";
        if (!withPort.equals("127.0.0.1:" + port) && !withPort.equals("localhost:" + port)) {
            throw new Refusal(Refusal.FORBIDDEN, "the Host must be 127.0.0.1:" + port + " or localhost:" + port);
        }
        if (!headers.getValuesList(HttpHeader.ORIGIN).stream().allMatch(("http://" + host)::equals)) {
            throw new Refusal(Refusal.FORBIDDEN, "requests from another origin are refused");
        }
    }

    private static Reply pageFile(String path) throws IOException {
        Matcher name = PAGE_FILE.matcher(path.isEmpty() ? "index.html" : path);
        try (InputStream file = name.matches() ? Requests.class.getResourceAsStream("page/" + name.group()) : null) {
            if (file == null) {
                throw new Refusal(Refusal.NOT_FOUND, "there is no such file");
            }
            return new Reply(OK, requireNonNull(TYPES.get(name.group(1))), file.readAllBytes());
        }
    }

    private JsonNode body(Request request) {
        try {
            byte[] bytes = Request.asInputStream(request).readNBytes(MOST_BODY_BYTES + 1);
            if (bytes.length > MOST_BODY_BYTES) {
                throw new Refusal(Refusal.TOO_LARGE, "the body is larger than " + (MOST_BODY_BYTES >> 10) + " KiB");
            }
            JsonNode body = json.readTree(bytes);
            if (!body.isObject()) {
                throw new Refusal(Refusal.BAD_REQUEST, "the body must be a JSON object");
            }
            return body;
        } catch (JsonProcessingException e) {
            throw new Refusal(Refusal.BAD_REQUEST, "the body is not JSON: " + e.getOriginalMessage());
        } catch (IOException e) {
            throw new Refusal(Refusal.BAD_REQUEST, "the body cannot be read: " + e.getMessage());
        }
    }

    private Reply error(int status, String message) throws IOException {
        return new Reply(status, "application/json", json.writeValueAsBytes(Map.of("error", message)));
    }
}
