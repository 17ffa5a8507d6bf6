<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>The story: review runs</title>
  <id>urn:rota:f2b6e39e6048c72d</id>
  <updated>2026-03-23T06:06:00Z</updated>
  <link href="https://example.org/reviews/index.html" rel="alternate"></link>
  <author>
    <name>rota</name>
  </author>
  <entry>
    <title>RR-6: repo:api · 1 finding vanished, 1 otherwise changed</title>
    <updated>2026-03-23T06:06:00Z</updated>
    <id>urn:rota:f2b6e39e6048c72d:RR-6</id>
    <link href="https://example.org/reviews/runs/RR-6.html" rel="alternate"></link>
    <summary type="text">1 finding vanished, 1 otherwise changed. In total it leaves 7 open: 3 present, 4 gone and unconfirmed, 0 not checked.</summary>
  </entry>
  <entry>
    <title>RR-5: repo:api · 1 reopened finding, 1 otherwise changed</title>
    <updated>2026-03-16T06:05:00Z</updated>
    <id>urn:rota:f2b6e39e6048c72d:RR-5</id>
    <link href="https://example.org/reviews/runs/RR-5.html" rel="alternate"></link>
    <summary type="text">1 reopened finding, 1 otherwise changed. In total it leaves 6 open: 4 present, 2 gone and unconfirmed, 0 not checked.</summary>
  </entry>
  <entry>
    <title>RR-4: repo:api · 1 new finding, 2 fixed, 2 vanished, 1 waived, 1 not checked, in a partial review</title>
    <updated>2026-03-09T06:04:00Z</updated>
    <id>urn:rota:f2b6e39e6048c72d:RR-4</id>
    <link href="https://example.org/reviews/runs/RR-4.html" rel="alternate"></link>
    <summary type="text">1 new finding, 2 fixed, 2 vanished, 1 waived, 1 not checked, in a partial review. In total it leaves 5 open: 2 present, 2 gone and unconfirmed, 1 not checked.</summary>
  </entry>
  <entry>
    <title>RR-3: page:/ · A baseline of 0 findings</title>
    <updated>2026-03-09T06:03:00Z</updated>
    <id>urn:rota:f2b6e39e6048c72d:RR-3</id>
    <link href="https://example.org/reviews/runs/RR-3.html" rel="alternate"></link>
    <summary type="text">A baseline of 0 findings. In total it leaves 0 open.</summary>
  </entry>
  <entry>
    <title>RR-2: repo:web · A baseline of 1 finding</title>
    <updated>2026-03-02T06:02:00Z</updated>
    <id>urn:rota:f2b6e39e6048c72d:RR-2</id>
    <link href="https://example.org/reviews/runs/RR-2.html" rel="alternate"></link>
    <summary type="text">A baseline of 1 finding. In total it leaves 1 open: 1 present, 0 gone and unconfirmed, 0 not checked.</summary>
  </entry>
  <entry>
    <title>RR-1: repo:api · A baseline of 7 findings</title>
    <updated>2026-03-02T06:01:00Z</updated>
    <id>urn:rota:f2b6e39e6048c72d:RR-1</id>
    <link href="https://example.org/reviews/runs/RR-1.html" rel="alternate"></link>
    <summary type="text">A baseline of 7 findings. In total it leaves 7 open: 7 present, 0 gone and unconfirmed, 0 not checked.</summary>
  </entry>
</feed>
