//! The English for the words that name columns in other languages. Accents do not matter.
//!
//! Each line gives the English, then the words for it. Words of one phrase are joined by `_`, and
//! `*` ends a stem or starts a word that can end a compound. No entry may also be an English word,
//! or the start or end of one.

pub const GLOSSARY: &str = "
question: שאלה *frage fragen pregunta preguntas pergunta perguntas questão domanda vraag pertanyaan soru \
    pytanie câu_hỏi вопрос* سؤال السؤال سوال प्रश्न 问题 問題 提问 题目 質問 질문
query: anfrage suchanfrage consulta requête запрос* 查询 查詢 クエリ 질의 쿼리
input: eingabe entrada entrée 输入 輸入 入力 입력
output: ausgabe salida saída 输出 輸出 出力 출력
answer: תשובה *antwort respuesta resposta réponse risposta antwoord jawaban cevap odpowiedź trả_lời \
    câu_trả_lời ответ ответа إجابة الإجابة پاسخ उत्तर 答案 解答
actual: tatsächlich* 实际 實際 実際 실제 фактическ*
response: 回答 回复 回覆 响应 応答 답변 응답
generated: üretilen observada observado generiert* generada generado gerada gerado obtenida obtenido obtida obtido générée \
    obtenue сгенерированн* полученн* 生成 생성 생성된
predicted: predicción predicha predicho previsto prevista prédite 预测 預測 予測 예측
expected: beklenen erwartet* soll esperada* esperado* attendu* ожидаем* 期望 预期 預期 期待 想定 기대 예상
reference: referenz referencia эталон* 标准 標準 参考 參考 模範 모범
gold_answer: musterantwort musterlösung referenzantwort gabarito jawaban_benar đáp_án 正确答案 正確答案 정답
model: modell modelo modèle modello модель модели 模型 モデル 모델
system: sistem sistema système систем* 系统 系統 システム 시스템
agent: agente asistente assistente
user: usuario utilisateur benutzer пользовател* 用户 ユーザー 사용자
method: methode método метод 方法 手法
mode: modo modus режим 模式
strategy: estrategia stratégie 策略
configuration: konfiguration configuración configuração 配置
category: kategorie categoría catégorie kategori категория 类别 類別 分类 カテゴリ カテゴリー 카테고리 분류
type: typ tipo тип 类型 類型 種別 種類 유형
topic: thema tema тема 主题
difficulty: schwierigkeit dificultad dificuldade difficulté сложность 难度 難度 難易度 난이도
case: caso cas 用例
id: identifiant 编号 編號
index: 序号 番号 번호 stt номер
name: nome nom 名称
context: *kontext contexto contexte контекст* 上下文 コンテキスト 文脈 컨텍스트
contexts: contextos contextes
sources: *quellen fuentes fontes источники
source: quelle fuente fonte источник 来源 출처
retrieved: recuperado* recuperada* récupéré récupérés récupérées
retrieval: recuperación recuperação 检索 檢索 検索 검색
chunks: fragmentos trechos
keywords: palabras_clave palavras_chave mots_clés 关键词 キーワード 키워드
words: palabras palavras mots wörter слов 字数
length: longitud comprimento tamanho longueur *länge длина 长度 長度 文字数 길이
count: *anzahl cantidad quantidade qtd количество 数 数量 个数 次数 件数 개수 횟수
attempts: intentos tentativas
used: usado usados usada usadas utilisé utilisés
rank: posición posição rango позиция 排名 順位 순위
metrics: metriken métricas métriques метрики 指标
overall: gesamt insgesamt globale geral итог* общий общая 综合 綜合 总体 總體 整体 最终 総合 最終 종합 최종
overall_score: gesamtnote gesamtscore note_globale 总分 總分 合計点 총점
score: *bewertung *punkte *punktzahl nota puntuación puntaje pontuação punteggio \
    calificación skor điểm оценка балл* 得分 分数 分數 评分 評分 打分 スコア 得点 評点 点数 評価 점수
verdict: urteil veredicto veredito вердикт 判定 판정
result: ergebnis resultado résultat результат 结果 結果 결과
status: durum estado statut статус 状态 狀態 상태
judge: juez juiz juge 裁判
evaluation: evaluación avaliação 评估 评测 評估 평가
passed: bestanden passou aprobado aprovado aprobada aprovada réussi 通过 通過 合格 통과
success: erfolg éxito sucesso succès réussite успех 成功 성공
correct: korrekt* richtig* correto correta corretude acerto acertos acertou acierto aciertos \
    corrett* правильн* верно 正确 正確 正解 正誤 정답여부 정답_여부
incorrect: falsch incorreto incorreta 错误 錯誤
accuracy: *genauigkeit exactitud exactitude exatidão acurácia akurasi точность 准确 準確 정확
precision: precisão präzision 精确 精准 精度 適合率 정밀도
recall: revocação exhaustividad rappel 召回 再現率 재현율
hit: treffer 命中 적중
match: coincide coincidencia соответстви* совпадени* 匹配 一致 일치
relevance: *relevanz pertinen* релевантн* 相关 相關 関連 관련
faithfulness: *treue fidelidad* fidélité fiel достоверн* 忠实 忠實 忠実 충실
found: trouvé trouvée trouvés encontrado encontrada gefunden
best: meilleur meilleure mejor melhor
completeness: complet vollständig* completitud completude полнота 完整 完全性 網羅性 완전성
coverage: abdeckung cobertura couverture 覆盖
semantic: semantisch* semántica семантическ* 语义 語義 意味 의미
similarity: *ähnlichkeit similitud similaridad* similarité сходство 相似 類似 유사
quality: *qualität calidad qualidade qualité качество 质量 品質 품질
clarity: klarheit claridad clareza clarté 清晰
coherence: kohärenz coerência связность 连贯 一貫性 일관성
fluency: fluidez fluidité 流畅 流暢
usefulness: utilidad* utilité полезность 有用 유용
safety: sicherheit seguridad segurança segura seguro sécurité безопасность 安全 안전
professional: profesional* profissional* 专业
hallucination: halluzin* alucin* галлюцинац* 幻觉 幻覺 ハルシネーション 환각
error: fehler* erro erros errores erreur erreurs ошибк* 错误信息 异常 エラー 오류
refused: rechaza rechazo recusa recusou abstiene abstención 拒答 拒绝
time: *zeit antwortzeit laufzeit *dauer tiempo tempo temps durée duración duração thời_gian waktu \
    время 耗时 耗時 用时 时间 時間 시간
latency: latenz latencia latence latences задержка 延迟 延遲 レイテンシ 지연
seconds: sekunden segundos secondes сек секунд* 秒 초
ms: мс 毫秒 ミリ秒
timestamp: fecha horodatage zeitstempel datum дата 时间戳 日期 日時 날짜
tokens: jetons токен* トークン 토큰
cost: kosten costo coste custo coût стоимость 成本 费用 コスト 비용
confidence: konfidenz confianza confiança confiance уверенность 置信度 信頼度 신뢰도
distance: distanz distancia расстояние 距离 距離
threshold: schwelle umbral limiar seuil порог 阈值 閾値
temperature: temperatur temperatura 温度
reason: begründung justificación justificativa motivo razón raison explicación explicação \
    обоснование 理由 原因 이유 사유
comment: kommentar comentario comentarios commentaire observaciones observação ghi_chú \
    комментарий 备注 评语 備考 コメント 비고
average: rata_rata ortalama trung_bình durchschnitt mittelwert promedio moyenne среднее средняя 平均 평균
partial: teilweise parcial* partiel partielle partiellement частичн* 部分 一部 부분
rate: tasa taux 率
is: 是否 여부
not: nicht não 不 未
";
