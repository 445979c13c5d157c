<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ address }}/feed.atom</id>
  <title>Quoth: what changed</title>
  <author><name>Quoth</name></author>
  <link href="{{ address }}/watches"/>
  <updated>{{ updated.isoformat() }}</updated>
{% for each, link in news %}
  <entry>
    <id>urn:quoth:run:{{ each.id }}</id>
    <title type="text">{{ "Not fully checked: " if each.status in ("partial", "failed") }}{{ each.topic | clip(200) }}</title>
    <link href="{{ link }}"/>
    <updated>{{ each.found.isoformat() }}</updated>
    <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
    {% for line in each.message.splitlines() %}
      <p>{{ line }}</p>
    {% endfor %}
    {% for change in each.changes %}
      {% if change.before %}<p>Was: <del>{{ change.before.text }}</del></p>{% endif %}
      {% if change.after %}<p>Now: {{ change.after.text }}{{ " (unconfirmed)" if change.after.verdict != "supported" }}</p>{% endif %}
    {% else %}
      <p>{{ each.answer }}</p>
    {% endfor %}
    </div></content>
  </entry>
{% endfor %}
</feed>
