title: Write a web server and a client on TCP
track: networks
prerequisites: [http-capture]
order: 116

files: [server.ts, client.ts, lib/*.ts]
forbidden: [serveHttp, HttpClient]

vary:
  PATH: word
  OTHER: word
  TEXT: word
  WHY: word
  PIECE: { from: 2, to: 9 }
  CASE:
    - { HOST: hOsT, LENGTH: content-length, CONNECTION: connection }
    - { HOST: HOst, LENGTH: CONTENT-LENGTH, CONNECTION: CONNECTION }
    - { HOST: hosT, LENGTH: Content-length, CONNECTION: conNection }
  PATIENCE:
    - { IDLE: 3000, MOST: 2500 }
    - { IDLE: 5000, MOST: 4500 }
    - { IDLE: 8000, MOST: 7500 }

# In the tester's texts, `~` stands for CR LF. A drawn word has 8 bytes, and `€` has 3.
setup:
  - "web: set services program settings {port: 80, idle: __IDLE__, pages: {/: Welcome, /__PATH__: __TEXT__€}}"
  - wait 10ms

stages:
  - name: Serve
    checks:
      - id: trace
        title: TRACE is answered with the request's own head, byte for byte
        points: 2
        hint: The head ends at the first empty line. Keep its lines as they came, with their letter case and their spaces.
        steps:
          - tester: 'call send "TRACE /__PATH__ HTTP/1.1~__HOST__: web~X-__WHY__:   __TEXT__~~"'
            expect: { value: { responses: "200 TRACE /__PATH__ HTTP/1.1~__HOST__: web~X-__WHY__:   __TEXT__~~" } }
      - id: get
        title: GET gives a page or 404, and HEAD gives only the head
        points: 3
        needs: trace
        hint: A character may take several bytes. The query is no part of the path. The tester leaves its earlier connections open.
        steps:
          - bob: curl http://web/__PATH__
            expect: { status: 200, body: __TEXT__€ }
          - tester: 'call send "GET /__PATH__?q=__WHY__ HTTP/1.1~Host: web~~"'
            expect: &page { value: { responses: 200 __TEXT__€ } }
          - tester: 'call send "GET /__OTHER__ HTTP/1.1~Host: web~~"'
            expect: &missing { value: { responses: "404" } }
          - tester: 'call send "HEAD /__PATH__ HTTP/1.1~Host: web~~" {"head":true}'
            expect: { value: { responses: 200 of 11 bytes } }
      - id: refuse
        title: An unknown method gets 501, and a malformed request gets 400 and is hung up on
        needs: get
        hint: After a malformed request nobody knows where the next one starts.
        steps:
          - tester: 'call send "BREW /__PATH__ HTTP/1.1~Host: web~~"'
            expect: { value: { responses: "501" } }
          - tester: 'call send "GET /__PATH__~~"'
            expect: &bad { value: { responses: "400", connection: closed } }
          - tester: 'call send "GET / __WHY__~Host: web~~"'
            expect: *bad

  - name: Frame
    checks:
      - id: pieces
        title: A request that comes in pieces is answered once, when it is whole
        points: 2
        needs: get
        hint: A read may end anywhere, even between CR and LF, or inside a character. A header's name may be in any letter case.
        steps:
          - tester: 'call send "TRACE / HTTP/1.1~__HOST__: web~~" {"piece":1}'
            expect: { value: { responses: "200 TRACE / HTTP/1.1~__HOST__: web~~" } }
          - tester: 'call send "PUT /__OTHER__ HTTP/1.1~Host: web~__LENGTH__: 38~~€€€€€€€€€€__WHY__" {"piece":__PIECE__}'
            expect: { value: { responses: "201" } }
          - bob: curl http://web/__OTHER__
            expect: { body: €€€€€€€€€€__WHY__ }
      - id: pipeline
        title: Requests that come together are all answered, in order
        points: 3
        needs: get
        hint: Only its length says where a body ends, for it may hold empty lines. The bytes after it are the next request.
        steps:
          - tester: >-
              call send "PUT /__PATH__ HTTP/1.1~Host: web~__LENGTH__: 15~~€~~__WHY__TRACE / HTTP/1.1~__HOST__: web~~BREW
              / HTTP/1.1~Host: web~Content-Length: 3~~teaGET /__PATH__ HTTP/1.1~Host: web~~"
            expect: { value: { responses: "201, 200 TRACE / HTTP/1.1~__HOST__: web~~, 501, 200 €~~__WHY__" } }
      - id: cut
        title: A PUT that is cut short stores nothing
        needs: pieces
        hint: The end of the stream is not the end of the body.
        steps:
          - tester: 'call send "PUT /__PATH__ HTTP/1.1~Host: web~Content-Length: 9~~__WHY__" {"then":"close"}'
          - tester: &ask 'call send "GET /__PATH__ HTTP/1.1~Host: web~~"'
            expect: *page

  - name: Connections
    checks:
      - id: persist
        title: A connection stays open, unless the client asks otherwise or closes its side
        points: 2
        needs: get
        hint: There are three ways in which a client says that it has finished. It still wants its last response. A header's name may be in any letter case.
        steps:
          - tester: *ask
            expect: { value: { connection: open } }
          - tester: 'call more "TRACE / HTTP/1.1~__HOST__: web~__CONNECTION__: close~~"'
            expect: { value: { responses: "200 TRACE / HTTP/1.1~__HOST__: web~__CONNECTION__: close~~", connection: closed } }
          - tester: 'call send "GET /__PATH__ HTTP/1.0~~"'
            expect: &last { value: { responses: 200 __TEXT__€, connection: closed } }
          - tester: 'call send "GET /__PATH__ HTTP/1.1~Host: web~~" {"then":"close"}'
            expect: *last
      - id: many
        title: A client that stalls or resets does no harm to the next
        points: 2
        needs: get
        hint: Each connection needs its own unread bytes, and must wait for them by itself.
        steps:
          - tester: 'call send "PUT /__OTHER__ HTTP/1.1~Host: web~Content-Length: 99~~__WHY__" {"then":"reset"}'
          - tester: 'call send "GET /__OTHER__ HT"'
          - bob: curl -m 1 http://web/__PATH__
            expect: { body: __TEXT__€ }
          - tester: 'call more "TP/1.1~Host: web~~"'
            expect: *missing
      - id: idle
        title: A connection is closed when no whole request has come for `idle` milliseconds
        points: 2
        needs: persist
        hint: Each whole request starts the wait anew. A client that sends a few bytes now and then must not hold a connection for ever.
        steps:
          - tester: *ask
          - tester: call listen __MOST__
          - tester: 'call more "GET /__PATH__ HTTP/1.1~Host: web~~"'
            expect: *page
          - tester: call listen __MOST__
            expect: { value: { connection: open } }
          - tester: call more GET
          - tester: call listen 600
            expect: { value: { connection: closed } }

  - name: Fetch
    checks:
      - id: fetch
        title: The client sends a proper request, returns the status, the reason and the body, and closes
        points: 3
        hint: The reason may be any words. This server leaves the connection open, so count the bytes of the body. A header's name may be in any letter case.
        steps:
          - tester: 'call serve /__PATH__?q=1 "HTTP/1.1 200 Very __WHY__~__LENGTH__: 15~~€~~__TEXT__" {"piece":__PIECE__}'
          - alice: call get http://tester:8080/__PATH__?q=1
            expect: { value: { status: 200, reason: Very __WHY__, body: "€\r\n\r\n__TEXT__" } }
          - tester: call seen
            expect: { value: { length: 1, every: { line: "GET /__PATH__?q=1 HTTP/1.1", host: "tester:8080", closed: at once } } }
          - alice: call get http://library/hours
            expect: { value: { status: 200, body: Open from nine to five } }
          - alice: call get http://library/__PATH__
            expect: { value: { status: 404, reason: Not Found } }
      - id: until-close
        title: A body with no length lasts until the server closes
        needs: fetch
        hint: A read may end inside a character.
        steps:
          - tester: 'call serve / "HTTP/1.0 200 __WHY__~~€€€€€€€€€€__TEXT__" {"piece":4,"then":"close"}'
          - alice: call get http://tester/
            expect: { value: { reason: __WHY__, body: €€€€€€€€€€__TEXT__ } }
      - id: chunked
        title: A chunked body is put together
        points: 3
        needs: fetch
        hint: The sizes are hexadecimal, and count bytes. A chunk may hold line ends of its own.
        steps:
          - tester: >-
              call serve / "HTTP/1.1 200 __WHY__~Transfer-Encoding: chunked~~b~€__TEXT__~17~__PATH__~0~~__OTHER__~0~~"
              {"piece":__PIECE__}
          - alice: call get http://tester/
            expect: { value: { reason: __WHY__, body: "€__TEXT____PATH__\r\n0\r\n\r\n__OTHER__" } }
          - tester: call seen
            expect: { value: { every: { closed: at once } } }

  - name: Persevere
    checks:
      - id: redirect
        title: Redirects are followed, but no more than five
        points: 2
        needs: fetch
        hint: A path is on the host and port that sent the redirect. Five redirects make six requests. Only the status says whether a response is a redirect.
        steps:
          - tester: 'call serve /loop "HTTP/1.1 302 Found~Location: /loop~Content-Length: 0~~"'
          - alice: call get http://tester/loop
            expect: &failed { value: { status: 0 } }
          - tester: call seen
            expect: { value: { length: 6 } }
          - tester: 'call serve / "HTTP/1.1 301 Moved~Location: http://tester:8080/__PATH__~Content-Length: 4~~gone"'
          - tester: 'call serve /__PATH__ "HTTP/1.1 302 Found~location: /3~Content-Length: 0~~"'
          - tester: 'call serve /3 "HTTP/1.1 302 Found~Location: /4~Content-Length: 0~~"'
          - tester: 'call serve /4 "HTTP/1.1 302 Found~Location: /5~Content-Length: 0~~"'
          - tester: 'call serve /5 "HTTP/1.1 302 Found~Location: /__OTHER__~Content-Length: 0~~"'
          - tester: 'call serve /__OTHER__ "HTTP/1.1 200 __WHY__~Location: /loop~Content-Length: 8~~__TEXT__"'
          - alice: call get http://tester/
            expect: { value: { status: 200, reason: __WHY__, body: __TEXT__ } }
          - tester: call seen
            expect: { value: [{ line: GET /__OTHER__ HTTP/1.1, host: "tester:8080" }] }
      - id: failures
        title: A refusal, a reset, a short body and a server that is too slow each give status 0
        points: 3
        needs: fetch
        hint: Half a page is not a page. A server that answers within 5 s is slow, but not too slow. The 5 s are for the whole response, and not for each read.
        steps:
          - alice: call get http://bob/
            expect: *failed
          - tester: 'call serve /reset "HTTP/1.1 200 OK~~__TEXT__" {"then":"reset"}'
          - alice: call get http://tester/reset
            expect: *failed
          - tester: 'call serve /short "HTTP/1.1 200 OK~Content-Length: 9~~__TEXT__" {"then":"close"}'
          - alice: call get http://tester/short
            expect: *failed
          - tester: 'call serve /chunks "HTTP/1.1 200 OK~Transfer-Encoding: chunked~~8~__TEXT__~" {"then":"close"}'
          - alice: call get http://tester/chunks
            expect: *failed
          - tester: 'call serve /slow "HTTP/1.1 200 __WHY__~Content-Length: 8~~__TEXT__" {"delay":4500}'
          - alice: call get http://tester/slow
            expect: { value: { reason: __WHY__, body: __TEXT__ } }
          - tester: 'call serve /slower "HTTP/1.1 200 OK~Content-Length: 8~~__TEXT__" {"delay":5500}'
          - alice: call get http://tester/slower
            expect: *failed
          - tester: 'call serve /drip "HTTP/1.1 200 OK~Content-Length: 48~~__TEXT____PATH____WHY____TEXT____PATH____WHY__" {"piece":40,"gap":3000}'
          - alice: call get http://tester/drip
            expect: *failed
