<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ id }}</id>
<title>{{ title }}</title>
<updated>{{ updated }}</updated>
<author><name>{{ publication.title }}</name></author>
<link rel="self" href="{{ root }}{{ path }}"/>
<link href="{{ root }}{{ folder }}"/>
{% for entry in entries %}
{% set crawl = entry.step.crawl %}
<entry>
<id>{{ id }}:{{ crawl.commit }}</id>
<title>{{ entry.title }}</title>
<updated>{{ crawl.record.time }}</updated>
<link href="{{ root }}{{ entry.link }}"/>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
{% for event in entry.events[:50] %}{% set said = (event.reason or "") | paragraphs %}<p>{{ entry.step.name(event.market, event.brand) }} in {{ event.market }} {{ event.words }}. {{ said[:1] | join }}</p>{% for text in said[1:] %}<p>{{ text }}</p>{% endfor %}

{% endfor %}
{% for change in entry.changes[:50] %}
{% set at = entry.step.position(change) %}{% set row = at.brand_score %}
<p><b>{{ change.name }}</b> in {{ change.market }}: {% if change.score %}{{ change.score }} from {{ change.before | number }} to {{ change.after | number }}{% else %}verdicts changed{% endif %}. {% if change.score in row.intervals %}95% interval: {{ row.intervals[change.score] | ends }}. {% endif %}{% if row.rank %}Rank {{ row | rank }}. {% endif %}{{ at.counts | string | capitalize }}, by {{ at.rubric_id }} v{{ at.method[1] }}, crawled {{ crawl.record.visits[row.id].crawled_at[:10] }}.</p>
<ul>
{% for part in change.shown_parts if (part.cause == "method") == of_method %}<li>{% if part.tenths %}{{ part.points | signed }} {% endif %}{{ part.check or "arithmetic" }} ({{ part.cause }}): {{ part.summary | prose }}</li>
{% endfor %}
</ul>
{% set rest = change.parts | selectattr("cause", "ne" if of_method else "eq", "method") | sum("tenths") %}
{% if rest %}<p>The other {{ (rest / 10) | signed }} points {{ "are not the method's" if of_method else "come from a change of method" }}.</p>{% endif %}
{% endfor %}
{% if entry.changes[50:] or entry.events[50:] %}<p>The crawl's page has the rest.</p>{% endif %}
</div></content>
</entry>
{% endfor %}
</feed>
