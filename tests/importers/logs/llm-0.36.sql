-- The tables that cotscope reads, as llm 0.36 wrote them. The replies came from a scripted server.
CREATE TABLE "prompt_attachments" ( "response_id" TEXT REFERENCES "responses"("id"), "attachment_id" TEXT REFERENCES "attachments"("id"), "order" INTEGER, PRIMARY KEY ("response_id", "attachment_id") );
CREATE TABLE "responses" ( "id" TEXT PRIMARY KEY, "model" TEXT, "prompt" TEXT, "system" TEXT, "prompt_json" TEXT, "options_json" TEXT, "response" TEXT, "response_json" TEXT, "conversation_id" TEXT REFERENCES "conversations"("id"), "duration_ms" INTEGER, "datetime_utc" TEXT, "input_tokens" INTEGER, "output_tokens" INTEGER, "token_details" TEXT, "schema_id" TEXT REFERENCES "schemas"("id") , "resolved_model" TEXT, "reasoning" TEXT);
CREATE TABLE "fragments" ( "id" INTEGER PRIMARY KEY, "hash" TEXT, "content" TEXT, "datetime_utc" TEXT, "source" TEXT );
INSERT INTO "fragments" VALUES(1,'69de3994af17809346fb33d5064d47e7db7a8d268f1a77bffe91b7199f6432bd','What is 1234 + 66?
','2026-12-25 20:49:01','frag.txt');
CREATE TABLE "prompt_fragments" ( "response_id" TEXT REFERENCES "responses"("id"), "fragment_id" INTEGER REFERENCES "fragments"("id"), "order" INTEGER, PRIMARY KEY ("response_id", "fragment_id", "order") );
CREATE TABLE "system_fragments" ( "response_id" TEXT REFERENCES "responses"("id"), "fragment_id" INTEGER REFERENCES "fragments"("id"), "order" INTEGER, PRIMARY KEY ("response_id", "fragment_id", "order") );
CREATE TABLE "tool_calls" ( "id" INTEGER PRIMARY KEY, "response_id" TEXT REFERENCES "responses"("id"), "tool_id" INTEGER REFERENCES "tools"("id"), "name" TEXT, "arguments" TEXT, "tool_call_id" TEXT );
CREATE TABLE "tool_results" ( "id" INTEGER PRIMARY KEY, "response_id" TEXT REFERENCES "responses"("id"), "tool_id" INTEGER REFERENCES "tools"("id"), "name" TEXT, "output" TEXT, "tool_call_id" TEXT, "instance_id" INTEGER REFERENCES "tool_instances"("id") , "exception" TEXT);
CREATE TABLE "messages" ( "hash" TEXT PRIMARY KEY, "parent_hash" TEXT REFERENCES "messages"("hash"), "role" TEXT, "provider_metadata" TEXT );
INSERT INTO "messages" VALUES('b2:074dea0bd0259e0d5dca16426a45e4f5',NULL,'system',NULL);
INSERT INTO "messages" VALUES('b2:2b64e546356ece00e5dc41e92694affd','b2:074dea0bd0259e0d5dca16426a45e4f5','user',NULL);
INSERT INTO "messages" VALUES('b2:b192ce74c3c30590475cc21971f7aabb','b2:2b64e546356ece00e5dc41e92694affd','assistant',NULL);
INSERT INTO "messages" VALUES('b2:44c3152cb930f503e48c573053a80329','b2:b192ce74c3c30590475cc21971f7aabb','user',NULL);
INSERT INTO "messages" VALUES('b2:6dca3d447b335a54fa370b90a2eb4125','b2:44c3152cb930f503e48c573053a80329','assistant',NULL);
INSERT INTO "messages" VALUES('b2:d8457c22a06ad0a523fc5652c755d75f',NULL,'user',NULL);
INSERT INTO "messages" VALUES('b2:62fa6f838854cf96d1f8fa5e9bbd80c0','b2:d8457c22a06ad0a523fc5652c755d75f','assistant',NULL);
INSERT INTO "messages" VALUES('b2:27b6c5733feeb1fab7742a82f1154743',NULL,'user',NULL);
INSERT INTO "messages" VALUES('b2:b5d7825721eaac9ccf9a7abd557a539a','b2:27b6c5733feeb1fab7742a82f1154743','assistant',NULL);
INSERT INTO "messages" VALUES('b2:6a151e8d5571c904cb03fc1e137553b2',NULL,'user',NULL);
INSERT INTO "messages" VALUES('b2:f5cbb0151202d294872469d3e5bb097e','b2:6a151e8d5571c904cb03fc1e137553b2','assistant',NULL);
INSERT INTO "messages" VALUES('b2:0555c1f92a7a600559563e598f2d610f','b2:f5cbb0151202d294872469d3e5bb097e','tool',NULL);
INSERT INTO "messages" VALUES('b2:6d3157bc441a049d0a8785a321b4fe89','b2:0555c1f92a7a600559563e598f2d610f','assistant',NULL);
CREATE TABLE "parts" ( "id" INTEGER PRIMARY KEY, "message_hash" TEXT REFERENCES "messages"("hash"), "position" INTEGER, "type" TEXT, "tool_name" TEXT, "text" TEXT, "payload" TEXT );
INSERT INTO "parts" VALUES(1,'b2:074dea0bd0259e0d5dca16426a45e4f5',0,'text',NULL,'Be brief.',NULL);
INSERT INTO "parts" VALUES(2,'b2:2b64e546356ece00e5dc41e92694affd',0,'text',NULL,'What is 1234 + 66?',NULL);
INSERT INTO "parts" VALUES(3,'b2:b192ce74c3c30590475cc21971f7aabb',0,'text',NULL,'I will add the two numbers with care, and then give the result on a line of its own, as I was asked to do.
1234 + 66 = 1310
Answer: 1310',NULL);
INSERT INTO "parts" VALUES(4,'b2:44c3152cb930f503e48c573053a80329',0,'text',NULL,'Now double it.',NULL);
INSERT INTO "parts" VALUES(5,'b2:6dca3d447b335a54fa370b90a2eb4125',0,'text',NULL,'1310 * 2 = 2620
Answer: 2620',NULL);
INSERT INTO "parts" VALUES(6,'b2:d8457c22a06ad0a523fc5652c755d75f',0,'text',NULL,'What is 99 * 99?',NULL);
INSERT INTO "parts" VALUES(7,'b2:62fa6f838854cf96d1f8fa5e9bbd80c0',0,'text',NULL,'99 * 99 = 98',NULL);
INSERT INTO "parts" VALUES(8,'b2:27b6c5733feeb1fab7742a82f1154743',0,'text',NULL,NULL,'{"text_ref": [{"fragment": 1}, {"literal": "\nShow your work."}]}');
INSERT INTO "parts" VALUES(9,'b2:b5d7825721eaac9ccf9a7abd557a539a',0,'text',NULL,'I will add the two numbers with care, and then give the result on a line of its own, as I was asked to do.
1234 + 66 = 1310
Answer: 1310',NULL);
INSERT INTO "parts" VALUES(10,'b2:6a151e8d5571c904cb03fc1e137553b2',0,'text',NULL,'What is 888888888888888888848888888888888888888888888888878888888888 + 111111111111111111111111111111111111111111111111111111111112?',NULL);
INSERT INTO "parts" VALUES(11,'b2:f5cbb0151202d294872469d3e5bb097e',0,'tool_call','calculator',NULL,'{"name": "calculator", "arguments": {"expression": "888888888888888888888888888888888888888888888888878888888888 + 111111111111111111111111111111111111111111111111111111111112"}, "tool_call_id": "c1"}');
INSERT INTO "parts" VALUES(12,'b2:0555c1f92a7a600559563e598f2d610f',0,'tool_result','calculator',NULL,'{"name": "calculator", "output": "999999999999999999999999999999999999999999999999990000000000", "tool_call_id": "c1"}');
INSERT INTO "parts" VALUES(13,'b2:6d3157bc441a049d0a8785a321b4fe89',0,'text',NULL,'Answer: 999999999999999999999999999999999999999999999999990000000000',NULL);
CREATE TABLE "turns" ( "id" TEXT PRIMARY KEY, "thread_id" TEXT REFERENCES "threads"("id"), "parent_message_hash" TEXT REFERENCES "messages"("hash"), "tip_message_hash" TEXT REFERENCES "messages"("hash"), "model" TEXT, "resolved_model" TEXT, "options_json" TEXT, "schema_id" TEXT REFERENCES "schemas"("id"), "input_tokens" INTEGER, "output_tokens" INTEGER, "token_details" TEXT, "duration_ms" INTEGER, "datetime_utc" TEXT , "response_json" TEXT);
INSERT INTO "turns" VALUES('01maqfdd7pkg72c378tg1vqss0','01maqfdd7k21a655n7g7zbf3ef','b2:2b64e546356ece00e5dc41e92694affd','b2:b192ce74c3c30590475cc21971f7aabb','scripted',NULL,'{"temperature": 0.5}',NULL,10,5,NULL,260,'2026-12-25T20:48:53.494335+00:00','{"content": {"$": "0.0.text"}, "finish_reason": "stop", "usage": {"completion_tokens": 5, "prompt_tokens": 10, "total_tokens": 15}, "id": "x", "object": "chat.completion.chunk", "model": "scripted-2026", "created": 1}');
INSERT INTO "turns" VALUES('01maqfdfzvsxnpdcr5h0nfqkrr','01maqfdd7k21a655n7g7zbf3ef','b2:44c3152cb930f503e48c573053a80329','b2:6dca3d447b335a54fa370b90a2eb4125','scripted',NULL,NULL,NULL,10,5,NULL,253,'2026-12-25T20:48:56.315528+00:00','{"content": "1310 * 2 = 2620\nAnswer: 2620", "finish_reason": "stop", "usage": {"completion_tokens": 5, "prompt_tokens": 10, "total_tokens": 15}, "id": "x", "object": "chat.completion.chunk", "model": "scripted-2026", "created": 1}');
INSERT INTO "turns" VALUES('01maqfdjmn2ekg7fsqf0zafv9j','01maqfdjmk1j0wfp26b09gm8s1','b2:d8457c22a06ad0a523fc5652c755d75f','b2:62fa6f838854cf96d1f8fa5e9bbd80c0','scripted',NULL,NULL,NULL,10,5,NULL,224,'2026-12-25T20:48:59.029334+00:00','{"id": "x", "choices": [{"finish_reason": "length", "index": 0, "message": {"content": "99 * 99 = 98", "role": "assistant"}}], "created": 1, "model": "scripted-2026", "object": "chat.completion", "usage": {"completion_tokens": 5, "prompt_tokens": 10, "total_tokens": 15}}');
INSERT INTO "turns" VALUES('01maqfdn45bns8ejhh1f7b8sd6','01maqfdn43w708nzrpztz11cm5','b2:27b6c5733feeb1fab7742a82f1154743','b2:b5d7825721eaac9ccf9a7abd557a539a','scripted',NULL,NULL,NULL,10,5,NULL,156,'2026-12-25T20:49:01.573481+00:00','{"content": {"$": "0.0.text"}, "finish_reason": "stop", "usage": {"completion_tokens": 5, "prompt_tokens": 10, "total_tokens": 15}, "id": "x", "object": "chat.completion.chunk", "model": "scripted-2026", "created": 1}');
INSERT INTO "turns" VALUES('01maqfdq62g7deq8tnm10b3eqm','01maqfdq60kmnnj0wgsgq8wzec','b2:6a151e8d5571c904cb03fc1e137553b2','b2:f5cbb0151202d294872469d3e5bb097e','scripted',NULL,NULL,NULL,10,5,NULL,161,'2026-12-25T20:49:03.682603+00:00','{"content": "", "finish_reason": "tool_calls", "usage": {"completion_tokens": 5, "prompt_tokens": 10, "total_tokens": 15}, "id": "x", "object": "chat.completion.chunk", "model": "scripted-2026", "created": 1}');
INSERT INTO "turns" VALUES('01maqfdqb47arrgbmpzag4j8q2','01maqfdq60kmnnj0wgsgq8wzec','b2:0555c1f92a7a600559563e598f2d610f','b2:6d3157bc441a049d0a8785a321b4fe89','scripted',NULL,NULL,NULL,10,5,NULL,39,'2026-12-25T20:49:03.844662+00:00','{"content": {"$": "0.0.text"}, "finish_reason": "stop", "usage": {"completion_tokens": 5, "prompt_tokens": 10, "total_tokens": 15}, "id": "x", "object": "chat.completion.chunk", "model": "scripted-2026", "created": 1}');
